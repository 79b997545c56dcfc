//! Folds an instruction whose operands are all constants.

use smallvec::SmallVec;

use crate::eval::{self, Numbers};
use crate::{Const, ConstData, Lanes, Module, Op, Type, Value};

impl Module {
    /// The constant that a pure instruction gives. Specialised operands only pass through
    /// composites: their defaults are never used.
    #[inline(always)]
    pub fn fold(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Const> {
        match operands.iter().all(|operand| operand.is_const()) {
            true => self.fold_constants(op, ty, operands),
            false => None,
        }
    }

    #[inline(never)]
    fn fold_constants(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Const> {
        if !op.is_pure() {
            return None;
        }
        let operands: SmallVec<[Const; 4]> = operands.iter().filter_map(|v| v.as_const()).collect();
        let operands = &operands[..];
        match op {
            Op::Alu(alu) => {
                let mut numbers = SmallVec::<[Numbers; 4]>::new();
                for &operand in operands {
                    numbers.push(self.numbers(operand)?);
                }
                Some(self.intern_numbers(&eval::alu(alu, ty, &numbers)))
            }
            Op::Shuffle(lanes) => self.fold_shuffle(lanes, ty, operands),
            Op::Extract(index) => self.constant_part(operands[0], index),
            Op::Construct if operands.iter().all(|&c| self.constants.is_undefined(c)) => {
                Some(self.constants.undefined(ty))
            }
            Op::Construct => Some(
                self.constants
                    .intern(ty, ConstData::Composite(operands.into())),
            ),
            _ => None,
        }
    }

    /// A component, column, element or member of a constant. A scalar is its own only component.
    pub fn constant_part(&mut self, whole: Const, index: u32) -> Option<Const> {
        let whole_type = self.constants.ty(whole);
        if whole_type.is_scalar() {
            return Some(whole);
        }
        let ty = self.types.part(whole_type, index);
        match self.constants.data(whole) {
            ConstData::Bits(_) => {
                let bits = *self.constants.bits(whole)?.get(index as usize)?;
                Some(self.constants.splat_bits(ty, bits))
            }
            ConstData::Composite(parts) => parts.get(index as usize).copied(),
            ConstData::Undefined => Some(self.constants.undefined(ty)),
            ConstData::Specialisation(_) | ConstData::Expression(..) => None,
        }
    }

    fn fold_shuffle(&mut self, lanes: Lanes, ty: Type, sources: &[Const]) -> Option<Const> {
        let picked = lanes
            .iter()
            .map(|lane| (sources[lane.source], lane.component));
        if picked
            .clone()
            .all(|(source, _)| self.constants.is_undefined(source))
        {
            return Some(self.constants.undefined(ty));
        }
        if sources
            .iter()
            .any(|&source| self.constants.is_specialised(source))
        {
            let parts = picked.map(|(source, index)| self.constant_part(source, index as u32));
            let parts: SmallVec<[Const; 4]> = parts.collect::<Option<_>>()?;
            if parts
                .iter()
                .any(|&part| self.constants.is_specialised(part))
            {
                return Some(
                    self.constants
                        .intern(ty, ConstData::Composite(parts[..].into())),
                );
            }
            return Some(self.vector_of(ty, parts.iter().map(|&part| (part, 0))));
        }
        Some(self.vector_of(ty, picked))
    }

    /// The vector of these components of known constants. An undefined one becomes zero.
    fn vector_of(&mut self, ty: Type, picked: impl Iterator<Item = (Const, usize)>) -> Const {
        let mut bits = [0; 4];
        for (slot, (source, component)) in bits.iter_mut().zip(picked) {
            *slot = self
                .constants
                .bits(source)
                .map_or(0, |bits| bits[component]);
        }
        self.constants.vector(ty, &bits)
    }

    /// A known scalar, vector or matrix, as the evaluator takes it.
    pub fn numbers(&self, constant: Const) -> Option<Numbers> {
        let ty = self.constants.ty(constant);
        let mut numbers = Numbers::zero(ty);
        match self.constants.data(constant) {
            ConstData::Bits(bits) => numbers.columns[0] = *bits,
            ConstData::Composite(columns) if ty.is_matrix() => {
                for (slot, &column) in numbers.columns.iter_mut().zip(columns) {
                    *slot = self.numbers(column)?.columns[0];
                }
            }
            _ => return None,
        }
        Some(numbers)
    }

    fn intern_numbers(&mut self, numbers: &Numbers) -> Const {
        let ty = numbers.ty;
        if !ty.is_matrix() {
            return self.constants.vector(ty, &numbers.columns[0]);
        }
        let columns = numbers.columns[..ty.columns()].iter();
        let columns = columns
            .map(|bits| self.constants.vector(ty.column(), bits))
            .collect();
        self.constants.intern(ty, ConstData::Composite(columns))
    }
}
