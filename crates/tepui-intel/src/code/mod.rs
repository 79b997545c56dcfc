//! Machine code, from selection to encoding: a list in which `if`s and loops are brackets.
//!
//! Until allocation, a virtual register has one definition, unless it is a variable, or the
//! parameter or result of a loop or branch. Only moves write those.

mod message;
mod nesting;
mod opcode;
mod operand;

pub use message::{AtomicOp, Function, Message, Point, SHARED_SURFACE, SamplerOp};
pub use nesting::{Nesting, Spot};
pub use opcode::{Condition, Opcode};
pub use operand::{DataType, GRF_BYTES, Operand, Reg, Region, Storage};

use tepui_source::Location;

pub const GRF_COUNT: u32 = 128;
/// The flag of the lanes that are helpers or have discarded, in a kernel that needs to know.
pub const DEAD_FLAG: u8 = 2;

/// The shape of a virtual register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A word for each lane. Only enabled lanes write it.
    Varying,
    /// The same for eight of sixteen lanes.
    Half,
    /// One word for all lanes.
    Scalar,
    /// So many whole general registers, in any layout.
    Block(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct RegInfo {
    pub class: Class,
    /// Whether the hardware fills it before the kernel starts.
    pub is_payload: bool,
    /// Where it then lies, in bytes from r0.
    pub fixed: Option<u16>,
    /// Whether a `Varying` has the same value in all lanes, and could be a `Scalar`.
    pub is_uniform: bool,
}

/// The lanes that an instruction runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    Enabled,
    /// The enabled ones of the first or the second eight.
    Half(u8),
    /// So many, whichever are enabled.
    Unmasked(u8),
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

#[derive(Clone, Debug)]
pub struct Code {
    pub insts: Vec<Inst>,
    pub regs: Vec<RegInfo>,
    /// The number of lanes.
    pub width: u8,
    /// The thread's header, r0.
    pub header: Reg,
    /// Whether [`DEAD_FLAG`] is taken.
    pub tracks_dead_lanes: bool,
    pub scratch_bytes: u32,
}

/// The place of no instruction.
pub const NOWHERE: u32 = u32::MAX;

impl Code {
    pub fn new(width: u8) -> Code {
        let mut code = Code {
            insts: Vec::new(),
            regs: Vec::new(),
            width,
            header: Reg(0),
            tracks_dead_lanes: false,
            scratch_bytes: 0,
        };
        code.header = code.new_payload(Class::Block(1));
        code.regs[code.header.index()].fixed = Some(0);
        code
    }

    pub fn new_reg(&mut self, class: Class) -> Reg {
        self.regs.push(RegInfo {
            class,
            is_payload: false,
            fixed: None,
            is_uniform: false,
        });
        Reg(self.regs.len() as u32 - 1)
    }

    pub fn new_payload(&mut self, class: Class) -> Reg {
        let reg = self.new_reg(class);
        self.regs[reg.index()].is_payload = true;
        reg
    }

    pub fn class(&self, reg: Reg) -> Class {
        self.regs[reg.index()].class
    }

    /// How many general registers it takes. A scalar shares one with seven others.
    pub fn size(&self, reg: Reg) -> u32 {
        match self.class(reg) {
            Class::Varying => u32::from(self.width / 8),
            Class::Half | Class::Scalar => 1,
            Class::Block(count) => count.into(),
        }
    }

    /// The same in words, in which pressure is counted.
    pub fn words(&self, reg: Reg) -> u32 {
        match self.class(reg) {
            Class::Scalar => 1,
            _ => 8 * self.size(reg),
        }
    }

    /// Whether all lanes read one word.
    pub fn is_scalar(&self, operand: Operand) -> bool {
        let is_class = |reg| self.class(reg) == Class::Scalar;
        operand.is_immediate()
            || operand.region == Region::Scalar
            || operand.reg().is_some_and(is_class)
    }

    /// Whether all lanes read the same value.
    pub fn is_uniform(&self, operand: Operand) -> bool {
        let is_marked = |reg: Reg| self.regs[reg.index()].is_uniform;
        self.is_scalar(operand) || operand.reg().is_some_and(is_marked)
    }

    pub fn lane_count(&self, inst: &Inst) -> u8 {
        match inst.lanes {
            Lanes::Enabled => self.width,
            Lanes::Half(_) => 8,
            Lanes::Unmasked(count) => count,
        }
    }

    pub fn has_spills(&self) -> bool {
        let mut messages = self.insts.iter().filter_map(|inst| inst.message.as_ref());
        messages.any(|message| matches!(message.function, Function::Spill(_)))
    }

    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.regs.len()];
        for inst in &self.insts {
            inst.for_each_read(|reg| counts[reg.index()] += 1);
        }
        counts
    }

    /// For each register, the place of the last instruction that writes it.
    pub fn definitions(&self) -> Vec<u32> {
        let mut places = vec![NOWHERE; self.regs.len()];
        for (place, inst) in (0..).zip(&self.insts) {
            inst.results().for_each(|reg| places[reg.index()] = place);
        }
        places
    }

    /// Puts each new instruction before the one at its place.
    pub fn insert(&mut self, mut new: Vec<(u32, Inst)>) {
        if new.is_empty() {
            return;
        }
        new.sort_by_key(|entry| entry.0);
        let mut merged = Vec::with_capacity(self.insts.len() + new.len());
        let mut new = new.into_iter().peekable();
        for (place, inst) in (0..).zip(self.insts.drain(..)) {
            while let Some((_, earlier)) = new.next_if(|entry| entry.0 == place) {
                merged.push(earlier);
            }
            merged.push(inst);
        }
        self.insts = merged;
    }

    /// Rearranges the instructions. `order` lists each place once.
    pub fn reorder(&mut self, order: &[u32]) {
        if order.is_sorted() {
            return;
        }
        let mut old: Vec<Option<Inst>> = self.insts.drain(..).map(Some).collect();
        let moved = order.iter().filter_map(|&place| old[place as usize].take());
        self.insts.extend(moved);
    }
}
