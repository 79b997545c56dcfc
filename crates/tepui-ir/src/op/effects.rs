//! What an instruction does besides computing its result.

use super::{ImageOp, Op};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u8 {
        /// Reads memory that may change.
        const READS = 1;
        const WRITES = 1 << 1;
        /// Orders memory against other invocations, or hands the outputs on.
        const SYNCHRONISES = 1 << 2;
        /// Compares neighbouring fragments: a dominating twin serves, but it may not be moved.
        const DERIVATIVE = 1 << 3;
        /// Depends on which lanes are active.
        const SUBGROUP = 1 << 4;
        /// May end the invocation.
        const TERMINATES = 1 << 5;
    }
}

impl Effects {
    /// Whether an instruction must run even if nothing uses its result.
    pub const fn are_observable(self) -> bool {
        self.intersects(
            Effects::WRITES
                .union(Effects::SYNCHRONISES)
                .union(Effects::TERMINATES),
        )
    }
}

impl Op {
    /// The most that this op can do. A call may do anything; a control instruction does only
    /// what its regions do.
    pub const fn effects(self) -> Effects {
        const UPDATES: Effects = Effects::READS.union(Effects::WRITES);
        match self {
            Op::Load | Op::Image(ImageOp::Load) => Effects::READS,
            Op::Store | Op::StoreMasked(_) | Op::Image(ImageOp::Store) => Effects::WRITES,
            Op::Copy | Op::Atomic(_) | Op::Image(ImageOp::Atomic(_)) => UPDATES,
            Op::Texture(texture) if texture.has_implicit_level() => Effects::DERIVATIVE,
            Op::Intrinsic(intrinsic) => intrinsic.effects(),
            Op::Call(_) | Op::CallSubroutine => Effects::all(),
            Op::Discard => Effects::TERMINATES,
            _ => Effects::empty(),
        }
    }
}
