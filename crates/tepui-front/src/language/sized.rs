//! The 8-, 16- and 64-bit integers and the 16-bit floats: their names, and who may use them.

use tepui_ir::{Scalar, ScalarKind};

use super::Availability;
use super::Extension::{
    AmdGpuShaderHalfFloat, AmdGpuShaderInt16, ArbGpuShaderInt64, ExtShader8bitStorage,
    ExtShader16bitStorage, ExtShaderExplicitArithmeticTypesFloat16 as Float16,
    ExtShaderExplicitArithmeticTypesFloat32 as Float32,
    ExtShaderExplicitArithmeticTypesFloat64 as Float64,
    ExtShaderExplicitArithmeticTypesInt8 as Int8, ExtShaderExplicitArithmeticTypesInt16 as Int16,
    ExtShaderExplicitArithmeticTypesInt32 as Int32, ExtShaderExplicitArithmeticTypesInt64 as Int64,
};

pub const INT8: &Availability = &Availability::extension(&[Int8]);
pub const INT16: &Availability = &Availability::extension(&[Int16, AmdGpuShaderInt16]);
pub const INT64: &Availability = &Availability::extension(&[Int64, ArbGpuShaderInt64]);
pub const FLOAT16: &Availability = &Availability::extension(&[Float16, AmdGpuShaderHalfFloat]);

/// Any of the extensions that bring the full table of implicit conversions.
pub const EXPLICIT_TYPES: &Availability =
    &Availability::extension(&[Int8, Int16, Int32, Int64, Float16, Float32, Float64]);

/// Where a shader may compute with a scalar type that no version of GLSL has.
pub const fn arithmetic(scalar: Scalar) -> Option<&'static Availability> {
    match scalar {
        Scalar::I8 | Scalar::U8 => Some(INT8),
        Scalar::I16 | Scalar::U16 => Some(INT16),
        Scalar::I64 | Scalar::U64 => Some(INT64),
        Scalar::F16 => Some(FLOAT16),
        _ => None,
    }
}

/// Where a scalar type has the names that state its width, such as `int32_t` and `i32vec2`.
pub const fn spelling(scalar: Scalar) -> Availability {
    Availability::extension(match scalar {
        Scalar::I8 | Scalar::U8 => &[Int8, ExtShader8bitStorage],
        Scalar::I16 | Scalar::U16 => &[Int16, ExtShader16bitStorage, AmdGpuShaderInt16],
        Scalar::I32 | Scalar::U32 => &[Int32],
        Scalar::I64 | Scalar::U64 => INT64.extensions(),
        Scalar::F16 => &[Float16, ExtShader16bitStorage, AmdGpuShaderHalfFloat],
        Scalar::F32 => &[Float32],
        Scalar::F64 => &[Float64],
        Scalar::Bool => &[],
    })
}

/// The scalar of a name such as `uint16_t`.
pub fn scalar_named(name: &str) -> Option<Scalar> {
    Some(match name {
        "int8_t" => Scalar::I8,
        "uint8_t" => Scalar::U8,
        "int16_t" => Scalar::I16,
        "uint16_t" => Scalar::U16,
        "int32_t" => Scalar::I32,
        "uint32_t" => Scalar::U32,
        "int64_t" => Scalar::I64,
        "uint64_t" => Scalar::U64,
        "float16_t" => Scalar::F16,
        "float32_t" => Scalar::F32,
        "float64_t" => Scalar::F64,
        _ => return None,
    })
}

/// The implicit conversions of `EXT_shader_explicit_arithmetic_types`: none makes a type narrower.
pub fn converts(from: Scalar, to: Scalar) -> bool {
    use ScalarKind::{Float, Signed, Unsigned};
    match (from.kind(), to.kind()) {
        (Signed, Unsigned) | (Signed | Unsigned, Float) => from.bits() <= to.bits(),
        (Signed | Unsigned, Signed | Unsigned) | (Float, Float) => from.bits() < to.bits(),
        _ => false,
    }
}
