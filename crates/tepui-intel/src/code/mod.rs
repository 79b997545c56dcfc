//! Machine code, from selection to encoding: a list in which `if`s and loops are brackets.
//!
//! Until allocation, a virtual register has one definition, unless it is a variable, or the
//! parameter or result of a loop or branch. Only moves write those.

mod inst;
mod message;
mod nesting;
mod opcode;
mod operand;

pub use inst::{Effect, Inst, Lanes, Predicate};
pub use message::{AtomicOp, Function, Message, Point, SHARED_SURFACE, SamplerOp};
pub use nesting::{Nesting, Spot};
pub use opcode::{Condition, Opcode};
pub use operand::{DataType, GRF_BYTES, Operand, Reg, Region, Storage};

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

#[derive(Clone, Debug)]
pub struct Code {
    pub insts: Vec<Inst>,
    pub regs: Vec<RegInfo>,
    /// The number of lanes. Selection asks the builder for it, and no pass reads it before
    /// scheduling, so that the code of one width can often serve the other.
    pub width: u8,
    /// The thread's header, r0.
    pub header: Reg,
    /// Whether [`DEAD_FLAG`] is taken.
    pub tracks_dead_lanes: bool,
    pub scratch_bytes: u32,
    /// Whether the start of scratch is kept for spills. If not, they come after its variables.
    pub spills_come_first: bool,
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
            spills_come_first: false,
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
            Lanes::Enabled | Lanes::All => self.width,
            Lanes::Half(_) => 8,
            Lanes::Unmasked(count) => count,
        }
    }

    pub fn has_op(&self, op: Opcode) -> bool {
        self.insts.iter().any(|inst| inst.op == op)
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
        /// For so few, shifting the rest is quicker than copying all.
        const FEW: usize = 3;
        if !new.is_sorted_by_key(|entry| entry.0) {
            new.sort_by_cached_key(|entry| entry.0);
        }
        if new.len() <= FEW {
            for (place, inst) in new.into_iter().rev() {
                self.insts.insert(place as usize, inst);
            }
            return;
        }
        let merged = Vec::with_capacity(self.insts.len() + new.len() + FEW);
        let mut old = std::mem::replace(&mut self.insts, merged).into_iter();
        let mut copied = 0;
        for (place, inst) in new {
            let before = old.by_ref().take((place - copied) as usize);
            self.insts.extend(before);
            self.insts.push(inst);
            copied = place;
        }
        self.insts.extend(old);
    }

    /// Rearranges the instructions. `order` lists each place once.
    pub fn reorder(&mut self, order: &[u32]) {
        if order.is_sorted() {
            return;
        }
        let moved = order.iter().map(|&place| {
            let old = &mut self.insts[place as usize];
            Inst {
                message: old.message.take(),
                ..*old
            }
        });
        self.insts = moved.collect();
    }
}
