//! Which of the rarer instructions a body holds, so that a pass sees without a walk that it has
//! no work.

use crate::{Mode, Op, Type};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Inventory: u8 {
        const CALL = 1;
        const COPY = 1 << 1;
        const LOOP = 1 << 2;
        const ARRAY_LENGTH = 1 << 3;
        const VARIABLE = 1 << 4;
        /// A variable that is no scalar, vector or matrix.
        const COMPOSITE_VARIABLE = 1 << 5;
        const PRECISE_VARIABLE = 1 << 6;
    }
}

impl Inventory {
    pub(crate) fn of(op: Op, ty: Type, mode: Mode) -> Inventory {
        match op {
            Op::Call(_) => Inventory::CALL,
            Op::Copy => Inventory::COPY,
            Op::Loop(_) => Inventory::LOOP,
            Op::ArrayLength => Inventory::ARRAY_LENGTH,
            Op::Variable => {
                let mut kinds = Inventory::VARIABLE;
                kinds.set(Inventory::COMPOSITE_VARIABLE, !ty.pointee().is_numeric());
                kinds.set(Inventory::PRECISE_VARIABLE, mode.exact);
                kinds
            }
            _ => Inventory::empty(),
        }
    }
}
