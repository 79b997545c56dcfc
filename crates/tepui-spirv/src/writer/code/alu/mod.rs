//! Arithmetic, logic and the built-in functions that only compute.

mod encoding;

use spirv::{GlslStd450Op as Glsl, Op as Spv};
use tepui_ir::{Alu, Op, Scalar, Type, Value};

use self::encoding::{Encoding, encoding};
use super::demand::splat_factor;
use crate::Version;
use crate::writer::{Id, Writer};

impl Writer<'_> {
    pub(super) fn alu(&mut self, alu: Alu, ty: Type, operands: &[Value]) -> Id {
        if ty.is_vector()
            && let Some(id) = self.alu_with_scalar(alu, ty, operands)
        {
            return id;
        }
        let (first, last) = (self.ty(operands[0]), self.ty(operands[operands.len() - 1]));
        let encoding = encoding(alu, ty, first, last);
        if let (Encoding::Core(op), &[x, y]) = (encoding, operands) {
            let ids = [self.id(x), self.id(y)];
            return self.compute(op, ty, &ids);
        }
        let ids = self.ids(operands);
        match encoding {
            Encoding::Core(op) => self.compute(op, ty, &ids),
            Encoding::Glsl(op) if self.options.nan_clamp => {
                self.compute_glsl(preferring_numbers(op), ty, &ids)
            }
            Encoding::Glsl(op) => self.compute_glsl(op, ty, &ids),
            Encoding::OfCorePair(op, member) => {
                let pair = self.pair(op, [first, first], &ids);
                self.compute(Spv::CompositeExtract, ty, &[pair, member])
            }
            Encoding::OfGlslPair(op, member) => {
                let second = match op {
                    Glsl::FrexpStruct => first.with_component(Scalar::I32),
                    _ => first,
                };
                let operands = self.glsl_operands(op, &ids);
                let pair = self.reuse(Spv::ExtInst, [op as u32, ids[0], 0], |writer| {
                    writer.pair(Spv::ExtInst, [first, second], &operands)
                });
                self.compute(Spv::CompositeExtract, ty, &[pair, member])
            }
            Encoding::Conversion => self.convert(alu, ty, first, ids[0]),
        }
    }

    fn pair(&mut self, op: Spv, members: [Type; 2], operands: &[u32]) -> Id {
        let members = members.map(|member| self.type_id(member));
        let ty = self.unique_type(Spv::TypeStruct, &members);
        self.emit(op, ty, operands)
    }

    /// The forms of a vector op that take a scalar in place of a splat.
    fn alu_with_scalar(&mut self, alu: Alu, ty: Type, operands: &[Value]) -> Option<Id> {
        match alu {
            Alu::Mul if ty.is_float() => {
                let position = splat_factor(self.module, self.current.body, operands)?;
                let scalar = self.splatted(operands[position])?;
                let vector = self.id(operands[1 - position]);
                Some(self.compute(Spv::VectorTimesScalar, ty, &[vector, scalar]))
            }
            Alu::Select if self.options.version >= Version::V1_4 => {
                let condition = self.splatted(operands[0])?;
                let choices = self.ids(&operands[1..]);
                Some(self.compute(Spv::Select, ty, &[condition, choices[0], choices[1]]))
            }
            _ => None,
        }
    }

    /// The scalar that a vector repeats, unless the vector is at hand and the scalar is not.
    fn splatted(&mut self, vector: Value) -> Option<Id> {
        if let Some(constant) = vector.as_const() {
            let bits = self.module.constants.as_splat_bits(constant)?;
            return Some(self.scalar_constant(self.ty(vector).component()?, bits));
        }
        let (Op::Shuffle(lanes), sources) = self.current.body.view(vector)? else {
            return None;
        };
        let (source, component) = (sources[lanes.get(0).source], lanes.get(0).component);
        (lanes.is_splat() && (self.is_folded(vector) || self.ty(source).is_scalar()))
            .then(|| self.component(source, component))
    }
}

fn preferring_numbers(op: Glsl) -> Glsl {
    match op {
        Glsl::FMin => Glsl::NMin,
        Glsl::FMax => Glsl::NMax,
        Glsl::FClamp => Glsl::NClamp,
        _ => op,
    }
}
