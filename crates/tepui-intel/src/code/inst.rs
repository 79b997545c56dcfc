//! One instruction, with the lanes that it runs in and what it reads and writes.

use tepui_source::Location;

use super::{Condition, DataType, Message, Opcode, Operand, Reg, Storage};

/// The lanes that an instruction runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    Enabled,
    /// The enabled ones of the first or the second eight.
    Half(u8),
    /// So many, whichever are enabled.
    Unmasked(u8),
    /// As many as the kernel has, whichever are enabled.
    All,
}

impl Lanes {
    pub const fn is_unmasked(self) -> bool {
        matches!(self, Lanes::Unmasked(_) | Lanes::All)
    }
}

/// How far a pass may move an instruction, and whether it may remove it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// It only computes, and may run wherever its sources are known.
    Free,
    /// The same, but it stays in its region: it is slow, or looks at other lanes.
    Pinned,
    /// It reads memory, a variable or the dead flag.
    Reads,
    /// A move to a variable.
    Assigns,
    /// A move to a parameter or result. Only others of its kind stand between it and the jump.
    Passes,
    Writes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    /// A flag, or until flags are assigned a value that `condition` compares with zero.
    pub test: Operand,
    pub condition: Condition,
    pub is_inverted: bool,
    /// It holds in a lane only if it does in the lane's whole quad.
    pub is_by_quad: bool,
}

impl Predicate {
    pub const fn new(test: Operand, condition: Condition) -> Predicate {
        Predicate {
            test,
            condition,
            is_inverted: false,
            is_by_quad: false,
        }
    }

    pub const fn on_flag(flag: u8) -> Predicate {
        Predicate::new(Operand::flag(flag), Condition::NotEqual)
    }

    pub const fn inverted(self) -> Predicate {
        Predicate {
            is_inverted: !self.is_inverted,
            ..self
        }
    }

    pub const fn flag(self) -> Option<u8> {
        match self.test.storage {
            Storage::Flag(flag) => Some(flag),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Opcode,
    pub dst: Operand,
    pub sources: [Operand; 3],
    /// What the destination holds where this writes nothing. `gather` makes it the destination.
    pub base: Operand,
    pub predicate: Option<Predicate>,
    /// What a `cmp` compares by. Any other instruction compares its result with zero.
    pub condition: Option<Condition>,
    /// The flag that the condition sets.
    pub flag: Option<u8>,
    pub saturates: bool,
    pub lanes: Lanes,
    pub effect: Effect,
    /// No rule may change its result.
    pub is_exact: bool,
    pub message: Option<Box<Message>>,
    pub location: Location,
}

impl Inst {
    /// An instruction that only computes, and has no register for its result yet.
    pub fn new(op: Opcode, ty: DataType, sources: &[Operand]) -> Inst {
        let mut all = [Operand::NULL; 3];
        all[..sources.len()].copy_from_slice(sources);
        Inst {
            op,
            dst: Operand::NULL.with_type(ty),
            sources: all,
            base: Operand::NULL,
            predicate: None,
            condition: None,
            flag: None,
            saturates: false,
            lanes: Lanes::Enabled,
            effect: Effect::Free,
            is_exact: false,
            message: None,
            location: Location::default(),
        }
    }

    pub fn writing(op: Opcode, dst: Operand, sources: &[Operand]) -> Inst {
        Inst {
            dst,
            ..Inst::new(op, dst.ty, sources)
        }
    }

    pub fn control(op: Opcode, predicate: Option<Predicate>) -> Inst {
        Inst {
            predicate,
            ..Inst::new(op, DataType::D, &[]).with_effect(Effect::Writes)
        }
    }

    pub fn compare(condition: Condition, x: Operand, y: Operand) -> Inst {
        Inst {
            condition: Some(condition),
            ..Inst::new(Opcode::Cmp, x.ty, &[x, y])
        }
    }

    pub fn send(message: Message, effect: Effect) -> Inst {
        Inst {
            message: Some(Box::new(message)),
            ..Inst::new(Opcode::Send, DataType::Ud, &[]).with_effect(effect)
        }
    }

    pub fn with_lanes(self, lanes: Lanes) -> Inst {
        Inst { lanes, ..self }
    }

    pub fn with_effect(self, effect: Effect) -> Inst {
        Inst { effect, ..self }
    }

    pub fn at(self, location: Location) -> Inst {
        Inst { location, ..self }
    }

    pub fn sources(&self) -> &[Operand] {
        &self.sources[..self.op.source_count()]
    }

    /// The source, if this is a move that changes no bit.
    pub fn copied(&self) -> Option<Operand> {
        let is_plain = self.op == Opcode::Mov
            && !self.saturates
            && self.condition.is_none()
            && self.predicate.is_none()
            && self.base.is_null();
        let source = self.sources[0];
        (is_plain && source.ty == self.dst.ty && !source.has_modifier()).then_some(source)
    }

    /// Whether it only computes a whole word in each enabled lane.
    pub fn is_lane_wise(&self) -> bool {
        self.effect == Effect::Free
            && self.lanes == Lanes::Enabled
            && self.base.is_null()
            && self.dst.whole_reg().is_some()
    }

    /// The same, and the result is just the op applied to the sources.
    pub fn is_plain(&self) -> bool {
        self.is_lane_wise() && !self.saturates
    }

    #[inline]
    pub fn for_each_read(&self, mut visit: impl FnMut(Reg)) {
        let mut read = |operand: &Operand| {
            if let Storage::Reg(reg) = operand.storage {
                visit(reg);
            }
        };
        self.sources.iter().for_each(&mut read);
        read(&self.base);
        if let Some(predicate) = &self.predicate {
            read(&predicate.test);
        }
        if let Some(message) = &self.message {
            message.payload.iter().for_each(read);
        }
    }

    pub fn for_each_read_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        self.sources.iter_mut().for_each(&mut visit);
        visit(&mut self.base);
        if let Some(predicate) = &mut self.predicate {
            visit(&mut predicate.test);
        }
        if let Some(message) = &mut self.message {
            message.payload.iter_mut().for_each(visit);
        }
    }

    /// The virtual registers that it writes.
    #[inline]
    pub fn results(&self) -> impl DoubleEndedIterator<Item = Reg> + Clone + use<> {
        let count = self.message.as_ref().map_or(1, |message| message.replies);
        let numbers = self.dst.reg().map_or(0..0, |r| r.0..r.0 + u32::from(count));
        numbers.map(Reg)
    }
}
