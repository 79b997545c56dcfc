//! The ops that only compute. [`crate::eval`] gives their meaning.
//!
//! The type of the operands chooses between the float, signed, unsigned and boolean forms. An op
//! without a comment is the GLSL built-in of the same name, with no scalar standing for a vector.

use crate::id::named_enum;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct AluTraits: u8 {
        /// Each component of the result comes from the same component of each operand.
        const COMPONENT_WISE = 1;
        /// The first two operands may change places.
        const COMMUTATIVE = 1 << 1;
    }
}

const WHOLE: AluTraits = AluTraits::empty();
const EACH: AluTraits = AluTraits::COMPONENT_WISE;
const WHOLE_SWAPS: AluTraits = AluTraits::COMMUTATIVE;
const EACH_SWAPS: AluTraits = EACH.union(AluTraits::COMMUTATIVE);

macro_rules! alu_table {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $arity:literal, $traits:ident, $cost:literal;)*) => {
        named_enum! {
            Alu { $($(#[$doc])* $variant = $name,)* }
        }

        const ROWS: &[(u8, AluTraits, u8)] = &[$(($arity, $traits, $cost)),*];
    };
}

// Name in the text form, operands, traits, and a rough cost in simple GPU instructions.
alu_table! {
    Neg = "neg", 1, EACH, 0;
    Add = "add", 2, EACH_SWAPS, 1;
    Sub = "sub", 2, EACH, 1;
    Mul = "mul", 2, EACH_SWAPS, 1;
    Div = "div", 2, EACH, 3;
    /// GLSL's `mod` for floats and `%` for integers. The result has the divisor's sign.
    Mod = "mod", 2, EACH, 5;
    /// The upper half of the product of two integers.
    MulHigh = "mul_high", 2, EACH_SWAPS, 2;
    Fma = "fma", 3, EACH_SWAPS, 1;
    Abs = "abs", 1, EACH, 0;
    Sign = "sign", 1, EACH, 2;
    Min = "min", 2, EACH_SWAPS, 1;
    Max = "max", 2, EACH_SWAPS, 1;
    Clamp = "clamp", 3, EACH, 1;
    /// Linear interpolation. GLSL's `mix` by a boolean is `Select`.
    Mix = "mix", 3, EACH, 2;
    Step = "step", 2, EACH, 1;
    SmoothStep = "smoothstep", 3, EACH, 7;

    Floor = "floor", 1, EACH, 1;
    Ceil = "ceil", 1, EACH, 1;
    Trunc = "trunc", 1, EACH, 1;
    Round = "round", 1, EACH, 1;
    RoundEven = "round_even", 1, EACH, 1;
    Fract = "fract", 1, EACH, 1;
    /// What `modf` returns. Its other result is `Trunc`.
    ModfFraction = "modf_fraction", 1, EACH, 2;
    /// What `frexp` returns.
    FrexpSignificand = "frexp_significand", 1, EACH, 4;
    /// The `out` result of `frexp`.
    FrexpExponent = "frexp_exponent", 1, EACH, 4;
    Ldexp = "ldexp", 2, EACH, 4;

    Sqrt = "sqrt", 1, EACH, 2;
    InverseSqrt = "inverse_sqrt", 1, EACH, 2;
    Pow = "pow", 2, EACH, 5;
    Exp = "exp", 1, EACH, 3;
    Exp2 = "exp2", 1, EACH, 2;
    Log = "log", 1, EACH, 3;
    Log2 = "log2", 1, EACH, 2;
    Radians = "radians", 1, EACH, 1;
    Degrees = "degrees", 1, EACH, 1;
    Sin = "sin", 1, EACH, 2;
    Cos = "cos", 1, EACH, 2;
    Tan = "tan", 1, EACH, 7;
    Asin = "asin", 1, EACH, 10;
    Acos = "acos", 1, EACH, 10;
    Atan = "atan", 1, EACH, 15;
    /// `y, x`
    Atan2 = "atan2", 2, EACH, 20;
    Sinh = "sinh", 1, EACH, 8;
    Cosh = "cosh", 1, EACH, 8;
    Tanh = "tanh", 1, EACH, 10;
    Asinh = "asinh", 1, EACH, 10;
    Acosh = "acosh", 1, EACH, 8;
    Atanh = "atanh", 1, EACH, 8;

    IsNan = "is_nan", 1, EACH, 1;
    IsInf = "is_inf", 1, EACH, 1;
    /// False where an operand is NaN.
    Equal = "equal", 2, EACH_SWAPS, 1;
    /// True where an operand is NaN. For booleans, it is exclusive or.
    NotEqual = "not_equal", 2, EACH_SWAPS, 1;
    /// False where an operand is NaN. `a > b` is `b < a`.
    Less = "less", 2, EACH, 1;
    /// False where an operand is NaN. `a >= b` is `b <= a`.
    LessEqual = "less_equal", 2, EACH, 1;
    /// `condition, if_true, if_false`, of scalars or vectors. The condition has their width.
    Select = "select", 3, EACH, 1;

    /// `!` of booleans, `~` of integers.
    Not = "not", 1, EACH, 0;
    /// Of booleans or integers. Both operands are evaluated.
    And = "and", 2, EACH_SWAPS, 1;
    /// Of booleans or integers. Both operands are evaluated.
    Or = "or", 2, EACH_SWAPS, 1;
    /// Of integers.
    Xor = "xor", 2, EACH_SWAPS, 1;
    /// The count may be of any integer type.
    ShiftLeft = "shift_left", 2, EACH, 1;
    /// Extends the sign of a signed value. The count may be of any integer type.
    ShiftRight = "shift_right", 2, EACH, 1;
    BitCount = "bit_count", 1, EACH, 1;
    BitReverse = "bit_reverse", 1, EACH, 1;
    FindLsb = "find_lsb", 1, EACH, 1;
    FindMsb = "find_msb", 1, EACH, 2;
    /// `value, offset, bits`, of which the last two are `i32` scalars.
    BitfieldExtract = "bitfield_extract", 3, WHOLE, 1;
    /// `base, insert, offset, bits`, of which the last two are `i32` scalars.
    BitfieldInsert = "bitfield_insert", 4, WHOLE, 2;

    /// To the result's scalar type, as GLSL's constructors convert. Between `i32` and `u32` it
    /// keeps the bits.
    Convert = "convert", 1, EACH, 1;
    /// The same bits as another scalar type of the same width.
    Bitcast = "bitcast", 1, EACH, 0;
    /// The same bits in another number of components, the first being the least significant.
    /// `packDouble2x32` is one.
    Repack = "repack", 1, WHOLE, 1;
    PackSnorm4x8 = "pack_snorm4x8", 1, WHOLE, 8;
    PackUnorm4x8 = "pack_unorm4x8", 1, WHOLE, 8;
    PackSnorm2x16 = "pack_snorm2x16", 1, WHOLE, 5;
    PackUnorm2x16 = "pack_unorm2x16", 1, WHOLE, 5;
    PackHalf2x16 = "pack_half2x16", 1, WHOLE, 2;
    UnpackSnorm4x8 = "unpack_snorm4x8", 1, WHOLE, 8;
    UnpackUnorm4x8 = "unpack_unorm4x8", 1, WHOLE, 8;
    UnpackSnorm2x16 = "unpack_snorm2x16", 1, WHOLE, 5;
    UnpackUnorm2x16 = "unpack_unorm2x16", 1, WHOLE, 5;
    UnpackHalf2x16 = "unpack_half2x16", 1, WHOLE, 2;

    /// Of a vector.
    All = "all", 1, WHOLE, 1;
    /// Of a vector.
    Any = "any", 1, WHOLE, 1;
    /// Of two vectors. That of two scalars is `Mul`.
    Dot = "dot", 2, WHOLE_SWAPS, 2;
    Length = "length", 1, WHOLE, 4;
    Distance = "distance", 2, WHOLE_SWAPS, 5;
    Normalize = "normalize", 1, WHOLE, 5;
    Cross = "cross", 2, WHOLE, 2;
    Reflect = "reflect", 2, WHOLE, 4;
    /// `incident, normal, ratio`, of which the last is a scalar.
    Refract = "refract", 3, WHOLE, 10;
    FaceForward = "face_forward", 3, WHOLE, 4;
    /// `vector, index`
    ExtractDynamic = "extract_dynamic", 2, WHOLE, 4;
    /// `vector, component, index`
    InsertDynamic = "insert_dynamic", 3, WHOLE, 4;

    /// Matrix by matrix, matrix by vector, or vector by matrix. What GLSL does to a matrix a
    /// component at a time, the IR does a column at a time.
    MatrixMul = "matrix_mul", 2, WHOLE, 8;
    /// `matrix, scalar`
    MatrixScale = "matrix_scale", 2, WHOLE, 4;
    OuterProduct = "outer_product", 2, WHOLE, 4;
    Transpose = "transpose", 1, WHOLE, 2;
    Determinant = "determinant", 1, WHOLE, 10;
    Inverse = "inverse", 1, WHOLE, 40;
}

impl Alu {
    pub const fn arity(self) -> usize {
        ROWS[self as usize].0 as usize
    }

    pub const fn is_component_wise(self) -> bool {
        ROWS[self as usize].1.contains(AluTraits::COMPONENT_WISE)
    }

    pub const fn is_commutative(self) -> bool {
        ROWS[self as usize].1.contains(AluTraits::COMMUTATIVE)
    }

    /// Roughly how many simple instructions a GPU needs.
    pub const fn cost(self) -> u32 {
        ROWS[self as usize].2 as u32
    }
}
