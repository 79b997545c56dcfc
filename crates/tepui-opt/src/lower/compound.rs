//! The built-in functions for which no register target has an instruction.

use tepui_ir::Alu;

/// Whether every such target needs a formula for an op, whatever its type.
pub fn is_compound(alu: Alu) -> bool {
    use Alu::*;
    matches!(alu, SmoothStep | ModfFraction | IsNan | IsInf)
        || matches!(alu, FrexpSignificand | FrexpExponent | Ldexp)
        || matches!(alu, Exp | Log | Radians | Degrees)
        || matches!(alu, Tan | Asin | Acos | Atan | Atan2)
        || matches!(alu, Sinh | Cosh | Tanh | Asinh | Acosh | Atanh)
        || matches!(alu, PackSnorm4x8 | PackUnorm4x8)
        || matches!(alu, PackSnorm2x16 | PackUnorm2x16)
        || matches!(alu, UnpackSnorm4x8 | UnpackUnorm4x8)
        || matches!(alu, UnpackSnorm2x16 | UnpackUnorm2x16)
        || matches!(alu, Length | Distance | Normalize | Cross)
        || matches!(alu, Reflect | Refract | FaceForward)
        || matches!(alu, All | Any | ExtractDynamic | InsertDynamic)
}
