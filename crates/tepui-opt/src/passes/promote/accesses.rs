//! Loads, stores and copies of promoted variables, as operations on their slots.

use tepui_ir::{Alu, ComponentMask, Inst, Lane, Op, Operands, Type, Value};

use super::Promoter;
use super::plan::{Place, Slot};
use crate::rebuild::Source;

impl Promoter<'_, '_> {
    /// Replays a load or store of all of a promoted scalar, vector or matrix, as most are.
    #[inline(always)]
    pub(super) fn access_whole(&mut self, source: &mut Source, value: Value, inst: &Inst) -> bool {
        let operands = source.body.operands(inst);
        let variable = self.plan.variable(operands[0]);
        let Some(slot) = variable.filter(|v| v.ty.is_numeric()).map(|v| v.first_slot) else {
            return false;
        };
        match inst.op {
            Op::Load => source.bind_named(&mut self.out, value, self.current[slot as usize]),
            Op::Store => self.set(slot, source.get(operands[1])),
            _ => return false,
        }
        true
    }

    /// Replays a load, store or copy, if it touches a promoted variable.
    #[inline(never)]
    pub(super) fn access(&mut self, source: &mut Source, value: Value, inst: &Inst) -> bool {
        let operands = source.body.operands(inst);
        let place = self.plan.place(self.out.module(), source.body, operands[0]);
        match (inst.op, place) {
            (Op::Copy, target) => {
                let from = self.plan.place(self.out.module(), source.body, operands[1]);
                match (target, from) {
                    (Some(target), Some(from)) => self.copy_slots(target, from),
                    (Some(target), None) => {
                        self.load_slots(target.first_slot, target.ty, source.get(operands[1]));
                    }
                    (None, Some(from)) => {
                        self.store_slots(from.first_slot, from.ty, source.get(operands[0]));
                    }
                    (None, None) => return false,
                }
            }
            (_, None) => return false,
            (Op::Load, Some(place)) => {
                let loaded = self.load(source, place);
                source.bind_named(&mut self.out, value, loaded);
            }
            (Op::StoreMasked(mask), Some(place)) => {
                let old = self.load(source, place);
                let new = self.overwrite(old, mask, source.get(operands[1]));
                self.store(source, place, new);
            }
            (_, Some(place)) => self.store(source, place, source.get(operands[1])),
        }
        true
    }

    fn load(&mut self, source: &Source, place: Place) -> Value {
        let mut value = self.read(place.first_slot, place.ty);
        if let Some(column) = place.column {
            value = self.out.extract(value, column);
        }
        if let Some(index) = place.component {
            let ty = place.ty.with_width(1);
            value = self
                .out
                .alu(Alu::ExtractDynamic, ty, &[value, source.get(index)]);
        }
        value
    }

    fn store(&mut self, source: &Source, place: Place, mut value: Value) {
        if place.ty.is_numeric() {
            self.out.raw.mode = self.plan.slots[place.first_slot as usize].mode;
        }
        if let Some(index) = place.component {
            let component = None;
            let vector = self.load(source, Place { component, ..place });
            let operands = [vector, value, source.get(index)];
            value = self
                .out
                .alu(Alu::InsertDynamic, place.ty.column(), &operands);
        }
        if let Some(written) = place.column {
            let matrix = self.current[place.first_slot as usize];
            let column = |index| {
                if index == written {
                    value
                } else {
                    self.out.extract(matrix, index)
                }
            };
            let columns: Operands = (0..place.ty.columns() as u32).map(column).collect();
            value = self.out.emit(Op::Construct, place.ty, &columns);
        }
        self.write(place.first_slot, place.ty, value);
    }

    /// `old` with the components in the mask replaced by those of `new`.
    fn overwrite(&mut self, old: Value, mask: ComponentMask, new: Value) -> Value {
        let lane = |component| match mask.contains(component) {
            true => Lane {
                source: 1,
                component: mask.rank(component),
            },
            false => Lane {
                source: 0,
                component,
            },
        };
        let lanes = (0..self.out.ty(old).width()).map(lane).collect();
        self.out.shuffle(&[old, new], lanes)
    }

    /// Calls `visit` with the index, first slot and type of each element or member.
    fn for_each_part(
        &mut self,
        mut slot: Slot,
        ty: Type,
        mut visit: impl FnMut(&mut Self, u32, Slot, Type),
    ) {
        for index in 0..self.out.module().types.part_count(ty).unwrap_or(0) {
            let part = self.out.module().types.part(ty, index);
            visit(self, index, slot, part);
            slot += self.out.module().types.contents(part).leaves;
        }
    }

    #[inline]
    fn read(&mut self, first: Slot, ty: Type) -> Value {
        if !self.out.module().types.is_aggregate(ty) {
            return self.current[first as usize];
        }
        let mut parts = Operands::new();
        self.for_each_part(first, ty, |this, _, slot, part| {
            parts.push(this.read(slot, part))
        });
        self.out.emit(Op::Construct, ty, &parts)
    }

    pub(super) fn write(&mut self, first: Slot, ty: Type, value: Value) {
        if !self.out.module().types.is_aggregate(ty) {
            return self.set(first, value);
        }
        self.for_each_part(first, ty, |this, index, slot, part| {
            this.out.raw.mode = this.plan.slots[slot as usize].mode;
            let extracted = this.out.extract(value, index);
            this.write(slot, part, extracted);
        });
    }

    /// Two parts of the same type are the same or apart, so the order does not matter.
    fn copy_slots(&mut self, target: Place, from: Place) {
        let count = self.out.module().types.contents(target.ty).leaves as usize;
        let first = from.first_slot as usize;
        self.current
            .copy_within(first..first + count, target.first_slot as usize);
    }

    fn load_slots(&mut self, first: Slot, ty: Type, pointer: Value) {
        if !self.out.module().types.is_aggregate(ty) {
            self.out.raw.mode = self.plan.slots[first as usize].mode;
            let loaded = self.out.load(pointer);
            return self.set(first, loaded);
        }
        self.for_each_part(first, ty, |this, index, slot, part| {
            let pointer = this.out.access_part(pointer, index);
            this.load_slots(slot, part, pointer);
        });
    }

    /// Stores each slot that has been written.
    pub(super) fn store_slots(&mut self, first: Slot, ty: Type, pointer: Value) {
        if !self.out.module().types.is_aggregate(ty) {
            let value = self.current[first as usize];
            if !self.out.is_undefined(value) {
                self.out.raw.store(pointer, value);
            }
            return;
        }
        self.for_each_part(first, ty, |this, index, slot, part| {
            let pointer = this.out.access_part(pointer, index);
            this.store_slots(slot, part, pointer);
        });
    }
}
