//! The functions that only compute, in the order of the specification's chapter.

use tepui_ir::Alu;
use tepui_ir::Scalar::{Bool, F32, F64, I32, U32};

use super::Operation::{
    AddCarry, Alu as Op, Choose, MultiplyExtended, Noise, SizedBits, Split, SubtractBorrow, Swapped,
};
use super::Shapes::*;
use super::Slot::{Column, Like, Out, S, Signed, T, Transposed};
use super::{
    ALWAYS, BOOL, Class, DOUBLE, Domain, FLOAT, FP64, GEN_F, GEN_FH, GEN_IU, HALF, INT, INT8,
    INT16, INT64, INTEGERS, ONE, Operation, Row, Slot, UINT, UINT8, UINT16, UINT64, V130, VOID,
    fixed, row,
};
use crate::language::Availability;
use crate::language::Extension::*;
use crate::language::sized;

const V120: &Availability = &Availability::since(120, 300);
const V140: &Availability = &Availability::since(140, 300);
const V150: &Availability = &Availability::since(150, 300);
const SHADER5: &Availability =
    &Availability::since(400, 310).or(&[ArbGpuShader5, MesaShaderIntegerFunctions]);
const FMA: &Availability =
    &Availability::since(400, 320).or(&[ArbGpuShader5, ExtGpuShader5, OesGpuShader5]);
const INTEGER_MIX: &Availability =
    &Availability::since(450, 310).or(&[ExtShaderIntegerMix, ArbEs31Compatibility]);
const BIT_ENCODING: &Availability =
    &Availability::since(330, 300).or(&[ArbShaderBitEncoding, ArbGpuShader5]);
const PACKING: &Availability = &Availability::since(420, 300).or(&[ArbShadingLanguagePacking]);
const UNORM_PACKING: &Availability =
    &Availability::since(400, 300).or(&[ArbShadingLanguagePacking, ArbGpuShader5]);
const BYTE_PACKING: &Availability =
    &Availability::since(400, 310).or(&[ArbShadingLanguagePacking, ArbGpuShader5]);
const NOISE: &Availability = &Availability::desktop(110).opengl_only();

/// Before GLSL 1.30, an `int` argument of `abs` or `min` converts to `float`.
const LATE_INT: Class = (I32, INTEGERS);
const FLOATS: &[Class] = &[FLOAT, DOUBLE, HALF];
const NUMBERS: &[Class] = &[
    FLOAT, LATE_INT, UINT, DOUBLE, HALF, INT8, UINT8, INT16, UINT16, INT64, UINT64,
];
const SIZED_INTEGERS: Domain = (
    &[INT8, UINT8, INT16, UINT16, INT64, UINT64],
    ScalarsAndVectors,
);

const NARROW_INTEGERS: Domain = (&[INT8, UINT8, INT16, UINT16], ScalarsAndVectors);
const GEN_D: Domain = (&[DOUBLE], ScalarsAndVectors);
const GEN_I: Domain = (&[INT], ScalarsAndVectors);
const GEN_U: Domain = (&[UINT], ScalarsAndVectors);
const GEN_FD: Domain = (FLOATS, ScalarsAndVectors);
const GEN_IUB: Domain = (&[INT, UINT, BOOL], ScalarsAndVectors);
const GEN_SIGNED: Domain = (
    &[FLOAT, LATE_INT, DOUBLE, HALF, INT8, INT16, INT64],
    ScalarsAndVectors,
);
const GEN_NUMBER: Domain = (NUMBERS, ScalarsAndVectors);
const VEC_B: Domain = (&[BOOL], Vectors);
const VEC_FD: Domain = (FLOATS, Vectors);
const VEC_NUMBER: Domain = (NUMBERS, Vectors);
const ORDERED: Domain = (
    &[
        FLOAT, INT, UINT, DOUBLE, HALF, INT8, UINT8, INT16, UINT16, INT64, UINT64,
    ],
    Vectors,
);
const ANY_VECTOR: Domain = (
    &[
        FLOAT, INT, UINT, DOUBLE, BOOL, HALF, INT8, UINT8, INT16, UINT16, INT64, UINT64,
    ],
    Vectors,
);
const MATRIX: Domain = (FLOATS, Matrices);
const SQUARE: Domain = (FLOATS, SquareMatrices);

const BOOLS: Slot = Like(Bool);
const INTS: Slot = Like(I32);
const BITS: Slot = fixed(I32, 1);
const WORD: Slot = fixed(U32, 1);
const VEC2: Slot = fixed(F32, 2);
const VEC4: Slot = fixed(F32, 4);

const FREXP: Operation = Split(Alu::FrexpSignificand, Alu::FrexpExponent);

/// A family whose parameters and result all have the generic type.
const fn each(
    name: &'static str,
    availability: &'static Availability,
    domain: Domain,
    alu: Alu,
) -> Row {
    let parameters = [T, T, T].split_at(alu.arity()).0;
    row(name, availability, domain, parameters, T, Op(alu))
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    each("radians", ALWAYS, GEN_FH, Alu::Radians),
    each("degrees", ALWAYS, GEN_FH, Alu::Degrees),
    each("sin", ALWAYS, GEN_FH, Alu::Sin),
    each("cos", ALWAYS, GEN_FH, Alu::Cos),
    each("tan", ALWAYS, GEN_FH, Alu::Tan),
    each("asin", ALWAYS, GEN_FH, Alu::Asin),
    each("acos", ALWAYS, GEN_FH, Alu::Acos),
    each("atan", ALWAYS, GEN_FH, Alu::Atan),
    each("atan", ALWAYS, GEN_FH, Alu::Atan2),
    each("sinh", V130, GEN_FH, Alu::Sinh),
    each("cosh", V130, GEN_FH, Alu::Cosh),
    each("tanh", V130, GEN_FH, Alu::Tanh),
    each("asinh", V130, GEN_FH, Alu::Asinh),
    each("acosh", V130, GEN_FH, Alu::Acosh),
    each("atanh", V130, GEN_FH, Alu::Atanh),
    each("pow", ALWAYS, GEN_FH, Alu::Pow),
    each("exp", ALWAYS, GEN_FH, Alu::Exp),
    each("log", ALWAYS, GEN_FH, Alu::Log),
    each("exp2", ALWAYS, GEN_FH, Alu::Exp2),
    each("log2", ALWAYS, GEN_FH, Alu::Log2),
    each("sqrt", ALWAYS, GEN_FD, Alu::Sqrt),
    each("inversesqrt", ALWAYS, GEN_FD, Alu::InverseSqrt),

    each("abs", ALWAYS, GEN_SIGNED, Alu::Abs),
    each("sign", ALWAYS, GEN_SIGNED, Alu::Sign),
    each("floor", ALWAYS, GEN_FD, Alu::Floor),
    each("ceil", ALWAYS, GEN_FD, Alu::Ceil),
    each("fract", ALWAYS, GEN_FD, Alu::Fract),
    each("trunc", V130, GEN_FD, Alu::Trunc),
    each("round", INTEGERS, GEN_FD, Alu::Round),
    each("roundEven", V130, GEN_FD, Alu::RoundEven),
    each("mod", ALWAYS, GEN_FD, Alu::Mod),
    row("mod", ALWAYS, VEC_FD, &[T, S], T, Op(Alu::Mod)),
    each("min", ALWAYS, GEN_NUMBER, Alu::Min),
    row("min", ALWAYS, VEC_NUMBER, &[T, S], T, Op(Alu::Min)),
    each("max", ALWAYS, GEN_NUMBER, Alu::Max),
    row("max", ALWAYS, VEC_NUMBER, &[T, S], T, Op(Alu::Max)),
    each("clamp", ALWAYS, GEN_NUMBER, Alu::Clamp),
    row("clamp", ALWAYS, VEC_NUMBER, &[T, S, S], T, Op(Alu::Clamp)),
    each("step", ALWAYS, GEN_FD, Alu::Step),
    row("step", ALWAYS, VEC_FD, &[S, T], T, Op(Alu::Step)),
    each("smoothstep", ALWAYS, GEN_FD, Alu::SmoothStep),
    row("smoothstep", ALWAYS, VEC_FD, &[S, S, T], T, Op(Alu::SmoothStep)),
    each("mix", ALWAYS, GEN_FD, Alu::Mix),
    row("mix", ALWAYS, VEC_FD, &[T, T, S], T, Op(Alu::Mix)),
    row("mix", V130, GEN_FD, &[T, T, BOOLS], T, Choose),
    row("mix", INTEGER_MIX, GEN_IUB, &[T, T, BOOLS], T, Choose),
    row("mix", V130, SIZED_INTEGERS, &[T, T, BOOLS], T, Choose),
    row("modf", V130, GEN_FD, &[T, Out(&T)], T, Split(Alu::ModfFraction, Alu::Trunc))
        .precision_of_first(1),
    row("isnan", V130, GEN_FD, &[T], BOOLS, Op(Alu::IsNan)),
    row("isinf", V130, GEN_FD, &[T], BOOLS, Op(Alu::IsInf)),
    each("fma", FMA, GEN_FH, Alu::Fma),
    each("fma", FP64, GEN_D, Alu::Fma),
    row("frexp", SHADER5, GEN_FH, &[T, Out(&INTS)], T, FREXP).highp(),
    row("frexp", sized::INT16, (&[HALF], ScalarsAndVectors), &[T, Out(&Signed)], T, FREXP),
    row("frexp", FP64, GEN_D, &[T, Out(&INTS)], T, FREXP).highp(),
    row("ldexp", SHADER5, GEN_FH, &[T, INTS], T, Op(Alu::Ldexp)).highp(),
    row("ldexp", FP64, GEN_D, &[T, INTS], T, Op(Alu::Ldexp)).highp(),

    row("floatBitsToInt", BIT_ENCODING, GEN_F, &[T], INTS, Op(Alu::Bitcast)).highp(),
    row("floatBitsToUint", BIT_ENCODING, GEN_F, &[T], Like(U32), Op(Alu::Bitcast)).highp(),
    row("intBitsToFloat", BIT_ENCODING, GEN_I, &[T], Like(F32), Op(Alu::Bitcast)).highp(),
    row("uintBitsToFloat", BIT_ENCODING, GEN_U, &[T], Like(F32), Op(Alu::Bitcast)).highp(),
    row("packUnorm2x16", UNORM_PACKING, ONE, &[VEC2], WORD, Op(Alu::PackUnorm2x16)).highp(),
    row("unpackUnorm2x16", UNORM_PACKING, ONE, &[WORD], VEC2, Op(Alu::UnpackUnorm2x16)).highp(),
    row("packSnorm2x16", PACKING, ONE, &[VEC2], WORD, Op(Alu::PackSnorm2x16)).highp(),
    row("unpackSnorm2x16", PACKING, ONE, &[WORD], VEC2, Op(Alu::UnpackSnorm2x16)).highp(),
    row("packHalf2x16", PACKING, ONE, &[VEC2], WORD, Op(Alu::PackHalf2x16)).highp(),
    row("unpackHalf2x16", PACKING, ONE, &[WORD], VEC2, Op(Alu::UnpackHalf2x16)).highp(),
    row("packUnorm4x8", BYTE_PACKING, ONE, &[VEC4], WORD, Op(Alu::PackUnorm4x8)).highp(),
    row("unpackUnorm4x8", BYTE_PACKING, ONE, &[WORD], VEC4, Op(Alu::UnpackUnorm4x8)).highp(),
    row("packSnorm4x8", BYTE_PACKING, ONE, &[VEC4], WORD, Op(Alu::PackSnorm4x8)).highp(),
    row("unpackSnorm4x8", BYTE_PACKING, ONE, &[WORD], VEC4, Op(Alu::UnpackSnorm4x8)).highp(),
    row("packDouble2x32", FP64, ONE, &[fixed(U32, 2)], fixed(F64, 1), Op(Alu::Repack)),
    row("unpackDouble2x32", FP64, ONE, &[fixed(F64, 1)], fixed(U32, 2), Op(Alu::Repack)),

    row("length", ALWAYS, GEN_FD, &[T], S, Op(Alu::Length)),
    row("distance", ALWAYS, GEN_FD, &[T, T], S, Op(Alu::Distance)),
    row("dot", ALWAYS, GEN_FD, &[T, T], S, Op(Alu::Dot)),
    row("refract", ALWAYS, GEN_FD, &[T, T, S], T, Op(Alu::Refract)),
    each("cross", ALWAYS, (FLOATS, Triples), Alu::Cross),
    each("normalize", ALWAYS, GEN_FD, Alu::Normalize),
    each("faceforward", ALWAYS, GEN_FD, Alu::FaceForward),
    each("reflect", ALWAYS, GEN_FD, Alu::Reflect),

    each("matrixCompMult", ALWAYS, MATRIX, Alu::Mul),
    row("outerProduct", V120, MATRIX, &[Column, Slot::Row], T, Op(Alu::OuterProduct)),
    row("transpose", V120, MATRIX, &[T], Transposed, Op(Alu::Transpose)),
    row("determinant", V150, SQUARE, &[T], S, Op(Alu::Determinant)),
    each("inverse", V140, SQUARE, Alu::Inverse),

    row("lessThan", ALWAYS, ORDERED, &[T, T], BOOLS, Op(Alu::Less)),
    row("lessThanEqual", ALWAYS, ORDERED, &[T, T], BOOLS, Op(Alu::LessEqual)),
    row("greaterThan", ALWAYS, ORDERED, &[T, T], BOOLS, Swapped(Alu::Less)),
    row("greaterThanEqual", ALWAYS, ORDERED, &[T, T], BOOLS, Swapped(Alu::LessEqual)),
    row("equal", ALWAYS, ANY_VECTOR, &[T, T], BOOLS, Op(Alu::Equal)),
    row("notEqual", ALWAYS, ANY_VECTOR, &[T, T], BOOLS, Op(Alu::NotEqual)),
    row("any", ALWAYS, VEC_B, &[T], S, Op(Alu::Any)),
    row("all", ALWAYS, VEC_B, &[T], S, Op(Alu::All)),
    each("not", ALWAYS, VEC_B, Alu::Not),

    row("uaddCarry", SHADER5, GEN_U, &[T, T, Out(&T)], T, AddCarry).highp(),
    row("usubBorrow", SHADER5, GEN_U, &[T, T, Out(&T)], T, SubtractBorrow).highp(),
    row("umulExtended", SHADER5, GEN_U, &[T, T, Out(&T), Out(&T)], VOID, MultiplyExtended).highp(),
    row("imulExtended", SHADER5, GEN_I, &[T, T, Out(&T), Out(&T)], VOID, MultiplyExtended).highp(),
    row("bitfieldExtract", SHADER5, GEN_IU, &[T, BITS, BITS], T, Op(Alu::BitfieldExtract))
        .precision_of_first(1),
    row("bitfieldExtract", SHADER5, NARROW_INTEGERS, &[T, BITS, BITS], T, SizedBits(Alu::BitfieldExtract)),
    row("bitfieldInsert", SHADER5, GEN_IU, &[T, T, BITS, BITS], T, Op(Alu::BitfieldInsert))
        .precision_of_first(2),
    row("bitfieldInsert", SHADER5, NARROW_INTEGERS, &[T, T, BITS, BITS], T, SizedBits(Alu::BitfieldInsert)),
    each("bitfieldReverse", SHADER5, GEN_IU, Alu::BitReverse).highp(),
    row("bitfieldReverse", SHADER5, SIZED_INTEGERS, &[T], T, SizedBits(Alu::BitReverse)),
    row("bitCount", SHADER5, GEN_IU, &[T], INTS, Op(Alu::BitCount)),
    row("bitCount", SHADER5, SIZED_INTEGERS, &[T], Signed, SizedBits(Alu::BitCount)),
    row("findLSB", SHADER5, GEN_IU, &[T], INTS, Op(Alu::FindLsb)),
    row("findLSB", SHADER5, SIZED_INTEGERS, &[T], Signed, SizedBits(Alu::FindLsb)),
    row("findMSB", SHADER5, GEN_IU, &[T], INTS, Op(Alu::FindMsb)).highp(),
    row("findMSB", SHADER5, SIZED_INTEGERS, &[T], Signed, SizedBits(Alu::FindMsb)),

    row("noise1", NOISE, GEN_F, &[T], fixed(F32, 1), Noise),
    row("noise2", NOISE, GEN_F, &[T], fixed(F32, 2), Noise),
    row("noise3", NOISE, GEN_F, &[T], fixed(F32, 3), Noise),
    row("noise4", NOISE, GEN_F, &[T], fixed(F32, 4), Noise),
];
