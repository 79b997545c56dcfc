//! Instructions as they are decoded: the same for both devices, compacted or not.

mod opcode;
mod operand;

pub use opcode::{Function, Opcode};
pub use operand::{Operand, Place, Region, Special, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// Haswell.
    Gen75,
    /// Skylake.
    Gen9,
}

impl Device {
    /// `gen9` or `gen7.5`.
    pub fn from_name(name: &str) -> Option<Device> {
        match name {
            "gen9" => Some(Device::Gen9),
            "gen7.5" => Some(Device::Gen75),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Equal,
    NotEqual,
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
    Overflow,
    Unordered,
}

/// Which flags decide for a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    Own,
    /// Any in its group of so many.
    Any(u8),
    All(u8),
    /// Its own in `f0` or in `f1`.
    AnyVertical,
    AllVertical,
    /// In align16, that of one channel of its four.
    Channel(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Predicate {
    pub combine: Combine,
    pub is_inverted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descriptor {
    Immediate(u32),
    /// A dword of the address register.
    Address(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Send {
    /// The number of the shared function.
    pub function: u8,
    pub descriptor: Descriptor,
    /// Without the shared function and the end of the thread.
    pub extended: Descriptor,
    pub ends_thread: bool,
}

/// How many registers a message has in each of its two ranges, and in its reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lengths {
    pub sources: [usize; 2],
    pub reply: usize,
}

impl Lengths {
    pub fn new(descriptor: u32, extended: u32) -> Lengths {
        Lengths {
            sources: [descriptor >> 25 & 15, extended >> 6 & 15].map(|it| it as usize),
            reply: (descriptor >> 20 & 31) as usize,
        }
    }
}

/// The targets are bytes from the kernel's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    /// Where the thread goes on if no lane is left.
    pub jip: i64,
    /// Where the lanes that leave are to go on.
    pub uip: Option<i64>,
    pub has_branch_control: bool,
}

/// What only some opcodes have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    None,
    Math(Function),
    Send(Send),
    Jump(Jump),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// In bytes from the kernel's start.
    pub offset: usize,
    pub is_compacted: bool,
    pub opcode: Opcode,
    pub detail: Detail,
    pub lanes: usize,
    /// The thread's lane whose enable and flag its first lane has.
    pub first_lane: usize,
    pub ignores_mask: bool,
    pub predicate: Option<Predicate>,
    pub condition: Option<Condition>,
    /// Which of `f0.0`, `f0.1`, `f1.0` and `f1.1` those two use.
    pub flag: u8,
    pub saturates: bool,
    pub writes_accumulator: bool,
    pub switches_thread: bool,
    /// In align16, which lanes of each four are written.
    pub write_mask: Option<u8>,
    pub destination: Operand,
    pub sources: Vec<Operand>,
}

impl Instruction {
    /// The size of the type that it computes in.
    pub(crate) fn execution_bytes(&self) -> usize {
        let sizes = self.sources.iter().map(|source| source.ty.bytes());
        sizes.fold(2, usize::max)
    }

    /// Whether it copies bits without looking at them.
    pub(crate) fn is_raw_move(&self) -> bool {
        let to = self.destination.ty;
        let is_same = |source: &Operand| {
            let are_integers = !source.ty.is_float() && !to.is_float();
            !source.has_modifier()
                && (source.ty == to || are_integers && source.ty.bytes() == to.bytes())
        };
        self.opcode == Opcode::Mov && !self.saturates && self.sources.iter().all(is_same)
    }
}
