//! Instructions as they are decoded: the same for both devices, compacted or not.

use std::ops::Range;

use crate::REGISTER_BYTES;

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

/// Each row has the opcode's number, its mnemonic and how many sources it has.
macro_rules! opcodes {
    ($($name:ident = $number:literal $mnemonic:literal $sources:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Opcode {
            $($name,)*
        }

        impl Opcode {
            pub(crate) fn from_number(number: u32) -> Option<Opcode> {
                match number {
                    $($number => Some(Opcode::$name),)*
                    _ => None,
                }
            }

            pub fn mnemonic(self) -> &'static str {
                match self {
                    $(Opcode::$name => $mnemonic,)*
                }
            }

            /// The most that it has: some functions of `math` have one.
            pub(crate) fn source_count(self) -> usize {
                match self {
                    $(Opcode::$name => $sources,)*
                }
            }
        }
    };
}

opcodes! {
    Mov = 1 "mov" 1,
    Sel = 2 "sel" 2,
    Not = 4 "not" 1,
    And = 5 "and" 2,
    Or = 6 "or" 2,
    Xor = 7 "xor" 2,
    Shr = 8 "shr" 2,
    Shl = 9 "shl" 2,
    Asr = 12 "asr" 2,
    Cmp = 16 "cmp" 2,
    Cmpn = 17 "cmpn" 2,
    Csel = 18 "csel" 3,
    F32To16 = 19 "f32to16" 1,
    F16To32 = 20 "f16to32" 1,
    Bfrev = 23 "bfrev" 1,
    Bfe = 24 "bfe" 3,
    Bfi1 = 25 "bfi1" 2,
    Bfi2 = 26 "bfi2" 3,
    Jmpi = 32 "jmpi" 0,
    If = 34 "if" 0,
    Else = 36 "else" 0,
    Endif = 37 "endif" 0,
    While = 39 "while" 0,
    Break = 40 "break" 0,
    Cont = 41 "cont" 0,
    Halt = 42 "halt" 0,
    Wait = 48 "wait" 1,
    Send = 49 "send" 1,
    Sendc = 50 "sendc" 1,
    Sends = 51 "sends" 2,
    Sendsc = 52 "sendsc" 2,
    Math = 56 "math" 2,
    Add = 64 "add" 2,
    Mul = 65 "mul" 2,
    Avg = 66 "avg" 2,
    Frc = 67 "frc" 1,
    Rndu = 68 "rndu" 1,
    Rndd = 69 "rndd" 1,
    Rnde = 70 "rnde" 1,
    Rndz = 71 "rndz" 1,
    Mac = 72 "mac" 2,
    Mach = 73 "mach" 2,
    Lzd = 74 "lzd" 1,
    Fbh = 75 "fbh" 1,
    Fbl = 76 "fbl" 1,
    Cbit = 77 "cbit" 1,
    Addc = 78 "addc" 2,
    Subb = 79 "subb" 2,
    Dp4 = 84 "dp4" 2,
    Dph = 85 "dph" 2,
    Dp3 = 86 "dp3" 2,
    Dp2 = 87 "dp2" 2,
    Line = 89 "line" 2,
    Pln = 90 "pln" 2,
    Mad = 91 "mad" 3,
    Lrp = 92 "lrp" 3,
    Nop = 126 "nop" 0,
}

impl Opcode {
    pub fn is_send(self) -> bool {
        use Opcode::*;
        matches!(self, Send | Sendc | Sends | Sendsc)
    }

    pub fn is_jump(self) -> bool {
        use Opcode::*;
        matches!(self, Jmpi | If | Else | Endif | While | Break | Cont | Halt)
    }

    pub(crate) fn is_logic(self) -> bool {
        use Opcode::*;
        matches!(self, Not | And | Or | Xor)
    }
}

/// What `math` computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Inv,
    Log,
    Exp,
    Sqrt,
    Rsq,
    Sin,
    Cos,
    Fdiv,
    Pow,
    /// The quotient, and in the next register the remainder.
    Divide,
    Quotient,
    Remainder,
}

impl Function {
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Divide | Self::Quotient | Self::Remainder)
    }

    pub(crate) fn is_binary(self) -> bool {
        self.is_integer() || matches!(self, Self::Fdiv | Self::Pow)
    }
}

/// `V`, `Uv` and `Vf` are vectors, which only an immediate can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Ub,
    B,
    Uw,
    W,
    Ud,
    D,
    Uq,
    Q,
    Hf,
    F,
    Df,
    Uv,
    V,
    Vf,
}

impl Type {
    /// The size of one element.
    #[inline]
    pub fn bytes(self) -> usize {
        use Type::*;
        match self {
            Ub | B => 1,
            Uw | W | Hf | Uv | V => 2,
            Ud | D | F | Vf => 4,
            Uq | Q | Df => 8,
        }
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Type::Hf | Type::F | Type::Df | Type::Vf)
    }

    #[inline]
    pub fn is_signed_integer(self) -> bool {
        matches!(self, Type::B | Type::W | Type::D | Type::Q | Type::V)
    }
}

/// The registers other than the general ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Null,
    Address,
    Accumulator(u8),
    Flag(u8),
    ChannelEnable,
    State,
    Control,
    Notification,
}

/// A direct place has its first byte in the register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    General(u8, u8),
    Special(Special, u8),
    /// At a word of the address register, plus a displacement.
    Indirect(u8, i16),
    Immediate(u64),
}

/// Which element each lane has. The strides count elements, and a destination is one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// `None` where each row has an address of its own.
    pub vertical: Option<u8>,
    /// A power of two.
    pub width: u8,
    pub horizontal: u8,
    /// In align16, the element of each column.
    pub swizzle: Option<[u8; 4]>,
}

impl Region {
    pub const SCALAR: Region = Region::new(0, 1, 0);

    pub const fn new(vertical: u8, width: u8, horizontal: u8) -> Region {
        Region {
            vertical: Some(vertical),
            width,
            horizontal,
            swizzle: None,
        }
    }

    pub const fn row(horizontal: u8) -> Region {
        Region::new(0, 32, horizontal)
    }

    #[inline]
    pub fn element(self, lane: usize) -> usize {
        let row = lane >> self.width.trailing_zeros();
        let column = match self.swizzle {
            Some(swizzle) => swizzle[lane % 4].into(),
            None => lane & (usize::from(self.width) - 1),
        };
        row * usize::from(self.vertical.unwrap_or(0)) + column * usize::from(self.horizontal)
    }

    pub fn is_scalar(self) -> bool {
        self.vertical == Some(0) && self.horizontal == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub place: Place,
    pub ty: Type,
    pub region: Region,
    pub negate: bool,
    pub absolute: bool,
}

impl Operand {
    pub const NULL: Operand =
        Operand::new(Place::Special(Special::Null, 0), Type::Ud, Region::row(1));

    pub const fn new(place: Place, ty: Type, region: Region) -> Operand {
        Operand {
            place,
            ty,
            region,
            negate: false,
            absolute: false,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.place, Place::Special(Special::Null, _))
    }

    pub fn is_immediate(&self) -> bool {
        matches!(self.place, Place::Immediate(_))
    }

    pub fn is_accumulator(&self) -> bool {
        matches!(self.place, Place::Special(Special::Accumulator(_), _))
    }

    pub fn has_modifier(&self) -> bool {
        self.negate || self.absolute
    }

    /// The bytes of the general registers that a lane has, if the place is direct.
    pub(crate) fn bytes(&self, lane: usize) -> Option<Range<usize>> {
        let Place::General(number, byte) = self.place else {
            return None;
        };
        let first = REGISTER_BYTES * usize::from(number) + usize::from(byte);
        let start = first + self.region.element(lane) * self.ty.bytes();
        Some(start..start + self.ty.bytes())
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
