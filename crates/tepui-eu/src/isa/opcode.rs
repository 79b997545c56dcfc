//! The opcodes, and the functions of `math`.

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
