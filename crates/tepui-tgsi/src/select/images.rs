//! Storage images.

use tepui_ir::{ComponentMask, ImageOp, Inst};

use super::lanes::{Lane, Lanes};
use super::textures::{Handle, set_place};
use super::{Selected, Selector};
use crate::code::{ALL_CHANNELS, File, Opcode, Operands, Target};

impl Selector<'_, '_> {
    pub(super) fn image(&mut self, op: ImageOp, inst: &Inst) -> Selected<Lanes> {
        let values = self.body.operands(inst);
        let Handle { register, image } = self.handle(values[0], File::Image)?;
        let (position, data) =
            values[1..].split_at((values.len() - 1).min(1 + usize::from(image.multisampled)));
        let mut coordinate = position
            .first()
            .map(|&value| self.lanes(value))
            .unwrap_or_default();
        if let Some(&sample) = position.get(1) {
            set_place(&mut coordinate, 3, self.lanes(sample)[0]);
        }
        let at = [register.into(), self.operand(&coordinate, Operands::Words)];
        let lanes = match op {
            ImageOp::Load | ImageOp::SubpassLoad => self.compute(Opcode::Load, 4, &at),
            ImageOp::Atomic(op) => self.update(op, inst.ty, at, data)?,
            ImageOp::Size => self.compute(Opcode::Resq, inst.ty.width(), &at[..1]),
            ImageOp::Samples => {
                let result = self.temporary(4);
                self.push(
                    Opcode::Resq,
                    Some(result.masked(ComponentMask::only(3))),
                    &at[..1],
                );
                Lane::of(result, 3).times(1)
            }
            ImageOp::Store => {
                let texel = self.operand(&self.lanes(data[0]), Operands::Words);
                self.push(
                    Opcode::Store,
                    Some(register.masked(ALL_CHANNELS)),
                    &[at[1], texel],
                );
                Lanes::new()
            }
        };
        let root = self.body.path(values[0]).0.as_global();
        let format = root.and_then(|id| self.module.global(id).qualifiers.format);
        if let Some(instruction) = self.qualify(values[0]) {
            (instruction.target, instruction.format) = (Target::of(image), format);
        }
        Ok(lanes)
    }
}
