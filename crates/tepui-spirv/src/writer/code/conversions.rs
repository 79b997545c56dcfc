//! Conversions between scalar types.

use spirv::Op as Spv;
use tepui_ir::{Alu, Scalar, ScalarKind, Type};

use crate::writer::{Id, Writer};

impl Writer<'_> {
    /// A `Convert` or a `Bitcast`.
    pub(super) fn convert(&mut self, alu: Alu, to: Type, from: Type, value: Id) -> Id {
        use ScalarKind::*;
        let (Some(source), Some(result)) = (from.component(), to.component()) else {
            return value;
        };
        let op = match (source.kind(), result.kind()) {
            _ if to == from => return value,
            (Signed | Unsigned, Signed | Unsigned) if source.bits() == result.bits() => {
                return self.change_sign(to, value);
            }
            _ if alu == Alu::Bitcast => Spv::Bitcast,
            (Bool, _) => {
                let [one, zero] = [1.0, 0.0].map(|number| self.splat_constant(to, number));
                return self.compute(Spv::Select, to, &[value, one, zero]);
            }
            (kind, Bool) => {
                let op = if kind == Float {
                    Spv::FUnordNotEqual
                } else {
                    Spv::INotEqual
                };
                let zero = self.splat_constant(from, 0.0);
                return self.compute(op, to, &[value, zero]);
            }
            (Float, Float) => Spv::FConvert,
            (Float, Signed) => Spv::ConvertFToS,
            (Float, Unsigned) => Spv::ConvertFToU,
            (Signed, Float) => Spv::ConvertSToF,
            (Unsigned, Float) => Spv::ConvertUToF,
            (Signed, _) => Spv::SConvert,
            (Unsigned, Unsigned) => Spv::UConvert,
            (Unsigned, Signed) => {
                let unsigned = result.with_kind(Unsigned).unwrap_or(Scalar::U32);
                let resized = self.compute(Spv::UConvert, to.with_component(unsigned), &[value]);
                return self.change_sign(to, resized);
            }
        };
        self.compute(op, to, &[value])
    }

    pub(super) fn change_sign(&mut self, to: Type, value: Id) -> Id {
        if !self.current.is_constant {
            return self.compute(Spv::Bitcast, to, &[value]);
        }
        // No constant expression has `OpBitcast`, but a sum may have either sign.
        let zero = self.splat_constant(to, 0.0);
        self.compute(Spv::IAdd, to, &[value, zero])
    }
}
