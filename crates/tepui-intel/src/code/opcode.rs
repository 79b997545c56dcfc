//! The instructions, each with its number in the hardware.

const NONE: u8 = 0;
/// The two sources may change places.
const SWAPS: u8 = 1;
/// Its sources cannot be negated or made absolute.
const RAW: u8 = 1 << 1;
/// With a float result, it can clamp that to 0..1.
const SATURATES: u8 = 1 << 2;
/// It can compare its result with zero, and set a flag.
const TESTS: u8 = 1 << 3;
const CONTROL: u8 = 1 << 4;

const MATH: u8 = 56;

macro_rules! opcodes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $number:expr, $sources:literal, $traits:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode { $($(#[$doc])* $variant,)* }

        const ROWS: &[(&str, u8, u8, u8)] = &[$(($name, $number, $sources, $traits)),*];
    };
}

// Name, number, sources and traits. Number 0 marks what `finish` replaces or leaves out.
opcodes! {
    Mov = "mov", 1, 1, SATURATES | TESTS;
    /// The first source where the predicate holds, else the second.
    Sel = "sel", 2, 2, SATURATES;
    Min = "sel.l", 2, 2, SWAPS | SATURATES;
    Max = "sel.ge", 2, 2, SWAPS | SATURATES;
    Not = "not", 4, 1, RAW | TESTS;
    And = "and", 5, 2, SWAPS | RAW | TESTS;
    Or = "or", 6, 2, SWAPS | RAW | TESTS;
    Xor = "xor", 7, 2, SWAPS | RAW | TESTS;
    Shr = "shr", 8, 2, RAW | TESTS;
    Shl = "shl", 9, 2, RAW;
    Asr = "asr", 12, 2, RAW | TESTS;
    /// Gives `~0` or 0, and always sets a flag too.
    Cmp = "cmp", 16, 2, NONE;
    ToHalf = "f32to16", 19, 1, NONE;
    FromHalf = "f16to32", 20, 1, RAW;
    Bfrev = "bfrev", 23, 1, RAW;
    /// `bits, offset, value`
    Bfe = "bfe", 24, 3, RAW;
    /// `bits, offset`: the mask of a field.
    Bfi1 = "bfi1", 25, 2, RAW;
    /// `mask, insert, base`
    Bfi2 = "bfi2", 26, 3, RAW;
    Add = "add", 64, 2, SWAPS | SATURATES | TESTS;
    Mul = "mul", 65, 2, SWAPS | SATURATES | TESTS;
    Frc = "frc", 67, 1, TESTS;
    Rndu = "rndu", 68, 1, SATURATES | TESTS;
    Rndd = "rndd", 69, 1, SATURATES | TESTS;
    Rnde = "rnde", 70, 1, SATURATES | TESTS;
    Rndz = "rndz", 71, 1, SATURATES | TESTS;
    Mach = "mach", 73, 2, RAW;
    Lzd = "lzd", 74, 1, RAW;
    Fbl = "fbl", 76, 1, RAW;
    Cbit = "cbit", 77, 1, RAW;
    /// `plane, barycentrics`
    Pln = "pln", 90, 2, RAW | SATURATES;
    /// `addend, factor, factor`
    Mad = "mad", 91, 3, SATURATES | TESTS;
    /// `weight, at_one, at_zero`
    Lrp = "lrp", 92, 3, SATURATES | TESTS;

    Inv = "math.inv", MATH, 1, SATURATES;
    Log = "math.log", MATH, 1, SATURATES;
    Exp = "math.exp", MATH, 1, SATURATES;
    Sqrt = "math.sqt", MATH, 1, SATURATES;
    Rsq = "math.rsqt", MATH, 1, SATURATES;
    Sin = "math.sin", MATH, 1, SATURATES;
    Cos = "math.cos", MATH, 1, SATURATES;
    Fdiv = "math.fdiv", MATH, 2, SATURATES;
    Pow = "math.pow", MATH, 2, SATURATES;
    Quotient = "math.iqot", MATH, 2, RAW;
    Remainder = "math.irem", MATH, 2, RAW;

    /// Its one source, if any, is added to the descriptor.
    Send = "send", 49, 1, RAW;
    Wait = "wait", 48, 1, NONE;
    Nop = "nop", 126, 0, NONE;

    If = "if", 34, 0, CONTROL;
    Else = "else", 36, 0, CONTROL;
    EndIf = "endif", 37, 0, CONTROL;
    /// Where a loop starts.
    Do = "do", 0, 0, CONTROL;
    /// The same, where every lane breaks before the `While`.
    DoOnce = "do", 0, 0, CONTROL;
    While = "while", 39, 0, CONTROL;
    Break = "break", 40, 0, CONTROL;
    Continue = "cont", 41, 0, CONTROL;
    /// Stops lanes until the `Resume`.
    Halt = "halt", 42, 0, CONTROL;
    Resume = "halt", 42, 0, CONTROL;

    /// The upper half of a product.
    MulHigh = "mul_high", 0, 2, SWAPS | RAW;
    /// The number of each lane, in 16 bits.
    LaneNumbers = "lane_numbers", 0, 0, NONE;
}

impl Opcode {
    pub const fn name(self) -> &'static str {
        ROWS[self as usize].0
    }

    pub const fn number(self) -> u8 {
        ROWS[self as usize].1
    }

    pub const fn source_count(self) -> usize {
        ROWS[self as usize].2 as usize
    }

    const fn has(self, wanted: u8) -> bool {
        ROWS[self as usize].3 & wanted != 0
    }

    pub const fn is_commutative(self) -> bool {
        self.has(SWAPS)
    }

    pub const fn takes_modifiers(self) -> bool {
        !self.has(RAW)
    }

    pub const fn can_saturate(self) -> bool {
        self.has(SATURATES)
    }

    pub const fn can_test(self) -> bool {
        self.has(TESTS)
    }

    pub const fn is_control(self) -> bool {
        self.has(CONTROL)
    }

    pub const fn is_math(self) -> bool {
        self.number() == MATH
    }

    /// What a `math` or a `sel` has in the field of the condition.
    pub const fn function(self) -> Option<u8> {
        Some(match self {
            Opcode::Min => Condition::Less as u8,
            Opcode::Max => Condition::GreaterEqual as u8,
            Opcode::Inv => 1,
            Opcode::Log => 2,
            Opcode::Exp => 3,
            Opcode::Sqrt => 4,
            Opcode::Rsq => 5,
            Opcode::Sin => 6,
            Opcode::Cos => 7,
            Opcode::Fdiv => 9,
            Opcode::Pow => 10,
            Opcode::Quotient => 12,
            Opcode::Remainder => 13,
            _ => return None,
        })
    }
}

/// A comparison, with its number in the hardware. Only `NotEqual` holds for NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal = 1,
    NotEqual,
    Greater,
    GreaterEqual,
    Less,
    LessEqual,
}

impl Condition {
    /// The same comparison, with its two sides the other way round.
    pub const fn mirrored(self) -> Condition {
        match self {
            Condition::Greater => Condition::Less,
            Condition::GreaterEqual => Condition::LessEqual,
            Condition::Less => Condition::Greater,
            Condition::LessEqual => Condition::GreaterEqual,
            other => other,
        }
    }

    /// The opposite, unless the comparison is ordered and of floats.
    pub const fn inverted(self) -> Condition {
        match self {
            Condition::Equal => Condition::NotEqual,
            Condition::NotEqual => Condition::Equal,
            Condition::Greater => Condition::LessEqual,
            Condition::GreaterEqual => Condition::Less,
            Condition::Less => Condition::GreaterEqual,
            Condition::LessEqual => Condition::Greater,
        }
    }

    pub const fn is_ordered(self) -> bool {
        !matches!(self, Condition::Equal | Condition::NotEqual)
    }

    pub fn holds(self, x: f64, y: f64) -> bool {
        match self {
            Condition::Equal => x == y,
            Condition::NotEqual => x != y,
            Condition::Greater => x > y,
            Condition::GreaterEqual => x >= y,
            Condition::Less => x < y,
            Condition::LessEqual => x <= y,
        }
    }
}
