//! The table of the instruction for each op and kind of operand.

use spirv::{GlslStd450Op as Glsl, Op as Spv};
use tepui_ir::{Alu, Scalar, ScalarKind, Type};

/// How an op is written.
#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Core(Spv),
    Glsl(Glsl),
    /// One member of the pair that an instruction gives.
    OfCorePair(Spv, u32),
    OfGlslPair(Glsl, u32),
    Conversion,
}

/// By the types of the result and of the first and last operands.
#[inline]
pub(super) fn encoding(alu: Alu, result: Type, first: Type, last: Type) -> Encoding {
    use Encoding::{Conversion, Core, Glsl as Ext, OfCorePair, OfGlslPair};
    use ScalarKind::{Bool, Float, Signed, Unsigned};
    use Spv::*;
    match (alu, first.kind().unwrap_or(Float)) {
        (Alu::Neg, Float) => Core(FNegate),
        (Alu::Neg, _) => Core(SNegate),
        (Alu::Add, Float) => Core(FAdd),
        (Alu::Add, _) => Core(IAdd),
        (Alu::Sub, Float) => Core(FSub),
        (Alu::Sub, _) => Core(ISub),
        (Alu::Mul, Float) => Core(FMul),
        (Alu::Mul, _) => Core(IMul),
        (Alu::Div, Float) => Core(FDiv),
        (Alu::Div, Signed) => Core(SDiv),
        (Alu::Div, _) => Core(UDiv),
        (Alu::Mod, Float) => Core(FMod),
        (Alu::Mod, Signed) => Core(SMod),
        (Alu::Mod, _) => Core(UMod),
        (Alu::MulHigh, Signed) => OfCorePair(SMulExtended, 1),
        (Alu::MulHigh, _) => OfCorePair(UMulExtended, 1),
        (Alu::Fma, _) => Ext(Glsl::Fma),
        (Alu::Abs, Float) => Ext(Glsl::FAbs),
        (Alu::Abs, Unsigned) => Core(CopyObject),
        (Alu::Abs, _) => Ext(Glsl::SAbs),
        (Alu::Sign, Float) => Ext(Glsl::FSign),
        (Alu::Sign, _) => Ext(Glsl::SSign),
        (Alu::Min, Float) => Ext(Glsl::FMin),
        (Alu::Min, Signed) => Ext(Glsl::SMin),
        (Alu::Min, _) => Ext(Glsl::UMin),
        (Alu::Max, Float) => Ext(Glsl::FMax),
        (Alu::Max, Signed) => Ext(Glsl::SMax),
        (Alu::Max, _) => Ext(Glsl::UMax),
        (Alu::Clamp, Float) => Ext(Glsl::FClamp),
        (Alu::Clamp, Signed) => Ext(Glsl::SClamp),
        (Alu::Clamp, _) => Ext(Glsl::UClamp),
        (Alu::Mix, _) => Ext(Glsl::FMix),
        (Alu::Step, _) => Ext(Glsl::Step),
        (Alu::SmoothStep, _) => Ext(Glsl::SmoothStep),

        (Alu::Floor, _) => Ext(Glsl::Floor),
        (Alu::Ceil, _) => Ext(Glsl::Ceil),
        (Alu::Trunc, _) => Ext(Glsl::Trunc),
        (Alu::Round, _) => Ext(Glsl::Round),
        (Alu::RoundEven, _) => Ext(Glsl::RoundEven),
        (Alu::Fract, _) => Ext(Glsl::Fract),
        (Alu::ModfFraction, _) => OfGlslPair(Glsl::ModfStruct, 0),
        (Alu::FrexpSignificand, _) => OfGlslPair(Glsl::FrexpStruct, 0),
        (Alu::FrexpExponent, _) => OfGlslPair(Glsl::FrexpStruct, 1),
        (Alu::Ldexp, _) => Ext(Glsl::Ldexp),

        (Alu::Sqrt, _) => Ext(Glsl::Sqrt),
        (Alu::InverseSqrt, _) => Ext(Glsl::InverseSqrt),
        (Alu::Pow, _) => Ext(Glsl::Pow),
        (Alu::Exp, _) => Ext(Glsl::Exp),
        (Alu::Exp2, _) => Ext(Glsl::Exp2),
        (Alu::Log, _) => Ext(Glsl::Log),
        (Alu::Log2, _) => Ext(Glsl::Log2),
        (Alu::Radians, _) => Ext(Glsl::Radians),
        (Alu::Degrees, _) => Ext(Glsl::Degrees),
        (Alu::Sin, _) => Ext(Glsl::Sin),
        (Alu::Cos, _) => Ext(Glsl::Cos),
        (Alu::Tan, _) => Ext(Glsl::Tan),
        (Alu::Asin, _) => Ext(Glsl::Asin),
        (Alu::Acos, _) => Ext(Glsl::Acos),
        (Alu::Atan, _) => Ext(Glsl::Atan),
        (Alu::Atan2, _) => Ext(Glsl::Atan2),
        (Alu::Sinh, _) => Ext(Glsl::Sinh),
        (Alu::Cosh, _) => Ext(Glsl::Cosh),
        (Alu::Tanh, _) => Ext(Glsl::Tanh),
        (Alu::Asinh, _) => Ext(Glsl::Asinh),
        (Alu::Acosh, _) => Ext(Glsl::Acosh),
        (Alu::Atanh, _) => Ext(Glsl::Atanh),

        (Alu::IsNan, _) => Core(IsNan),
        (Alu::IsInf, _) => Core(IsInf),
        (Alu::Equal, Float) => Core(FOrdEqual),
        (Alu::Equal, Bool) => Core(LogicalEqual),
        (Alu::Equal, _) => Core(IEqual),
        (Alu::NotEqual, Float) => Core(FUnordNotEqual),
        (Alu::NotEqual | Alu::Xor, Bool) => Core(LogicalNotEqual),
        (Alu::NotEqual, _) => Core(INotEqual),
        (Alu::Less, Float) => Core(FOrdLessThan),
        (Alu::Less, Signed) => Core(SLessThan),
        (Alu::Less, _) => Core(ULessThan),
        (Alu::LessEqual, Float) => Core(FOrdLessThanEqual),
        (Alu::LessEqual, Signed) => Core(SLessThanEqual),
        (Alu::LessEqual, _) => Core(ULessThanEqual),
        (Alu::Select, _) => Core(Select),

        (Alu::Not, Bool) => Core(LogicalNot),
        (Alu::Not, _) => Core(Not),
        (Alu::And, Bool) => Core(LogicalAnd),
        (Alu::And, _) => Core(BitwiseAnd),
        (Alu::Or, Bool) => Core(LogicalOr),
        (Alu::Or, _) => Core(BitwiseOr),
        (Alu::Xor, _) => Core(BitwiseXor),
        (Alu::ShiftLeft, _) => Core(ShiftLeftLogical),
        (Alu::ShiftRight, Signed) => Core(ShiftRightArithmetic),
        (Alu::ShiftRight, _) => Core(ShiftRightLogical),
        (Alu::BitCount, _) => Core(BitCount),
        (Alu::BitReverse, _) => Core(BitReverse),
        (Alu::FindLsb, _) => Ext(Glsl::FindILsb),
        (Alu::FindMsb, Signed) => Ext(Glsl::FindSMsb),
        (Alu::FindMsb, _) => Ext(Glsl::FindUMsb),
        (Alu::BitfieldExtract, Signed) => Core(BitFieldSExtract),
        (Alu::BitfieldExtract, _) => Core(BitFieldUExtract),
        (Alu::BitfieldInsert, _) => Core(BitFieldInsert),

        (Alu::Convert | Alu::Bitcast, _) => Conversion,
        (Alu::Repack, Unsigned) if result == Type::F64 && first.width() == 2 => {
            Ext(Glsl::PackDouble2x32)
        }
        (Alu::Repack, _) if first == Type::F64 && result == Type::vector(Scalar::U32, 2) => {
            Ext(Glsl::UnpackDouble2x32)
        }
        (Alu::Repack, _) => Core(Bitcast),
        (Alu::PackSnorm4x8, _) => Ext(Glsl::PackSnorm4x8),
        (Alu::PackUnorm4x8, _) => Ext(Glsl::PackUnorm4x8),
        (Alu::PackSnorm2x16, _) => Ext(Glsl::PackSnorm2x16),
        (Alu::PackUnorm2x16, _) => Ext(Glsl::PackUnorm2x16),
        (Alu::PackHalf2x16, _) => Ext(Glsl::PackHalf2x16),
        (Alu::UnpackSnorm4x8, _) => Ext(Glsl::UnpackSnorm4x8),
        (Alu::UnpackUnorm4x8, _) => Ext(Glsl::UnpackUnorm4x8),
        (Alu::UnpackSnorm2x16, _) => Ext(Glsl::UnpackSnorm2x16),
        (Alu::UnpackUnorm2x16, _) => Ext(Glsl::UnpackUnorm2x16),
        (Alu::UnpackHalf2x16, _) => Ext(Glsl::UnpackHalf2x16),

        (Alu::All, _) => Core(All),
        (Alu::Any, _) => Core(Any),
        (Alu::Dot, _) => Core(Dot),
        (Alu::Length, _) => Ext(Glsl::Length),
        (Alu::Distance, _) => Ext(Glsl::Distance),
        (Alu::Normalize, _) => Ext(Glsl::Normalize),
        (Alu::Cross, _) => Ext(Glsl::Cross),
        (Alu::Reflect, _) => Ext(Glsl::Reflect),
        (Alu::Refract, _) => Ext(Glsl::Refract),
        (Alu::FaceForward, _) => Ext(Glsl::FaceForward),
        (Alu::ExtractDynamic, _) => Core(VectorExtractDynamic),
        (Alu::InsertDynamic, _) => Core(VectorInsertDynamic),

        (Alu::MatrixMul, _) if first.is_vector() => Core(VectorTimesMatrix),
        (Alu::MatrixMul, _) if last.is_vector() => Core(MatrixTimesVector),
        (Alu::MatrixMul, _) => Core(MatrixTimesMatrix),
        (Alu::MatrixScale, _) => Core(MatrixTimesScalar),
        (Alu::OuterProduct, _) => Core(OuterProduct),
        (Alu::Transpose, _) => Core(Transpose),
        (Alu::Determinant, _) => Ext(Glsl::Determinant),
        (Alu::Inverse, _) => Ext(Glsl::MatrixInverse),
    }
}
