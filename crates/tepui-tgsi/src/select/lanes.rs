//! Lanes: where each word of a value can be read.

use smallvec::SmallVec;

use crate::code::{Register, Source};

const SIGN: u32 = 1 << 31;

/// Where one word of a value can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Undefined,
    Bits(u32),
    /// Its swizzle repeats one channel.
    Read(Source),
}

pub type Lanes = SmallVec<[Lane; 4]>;

impl Lane {
    pub fn of(register: Register, channel: usize) -> Lane {
        Lane::Read(Source::from(register).swizzled([channel as u8; 4]))
    }

    pub fn float(number: f32) -> Lane {
        Lane::Bits(number.to_bits())
    }

    pub fn times(self, count: usize) -> Lanes {
        Lanes::from_elem(self, count)
    }

    pub fn negated(self) -> Lane {
        match self {
            Lane::Undefined => self,
            Lane::Bits(bits) => Lane::Bits(bits ^ SIGN),
            Lane::Read(source) => Lane::Read(Source {
                negate: !source.negate,
                ..source
            }),
        }
    }

    pub fn magnitude(self) -> Lane {
        match self {
            Lane::Undefined => self,
            Lane::Bits(bits) => Lane::Bits(bits & !SIGN),
            Lane::Read(source) => Lane::Read(Source {
                negate: false,
                absolute: true,
                ..source
            }),
        }
    }

    pub fn has_modifier(&self) -> bool {
        matches!(self, Lane::Read(source) if source.has_modifier())
    }

    /// Whether one operand can give both.
    pub fn goes_with(&self, other: &Lane) -> bool {
        match (self, other) {
            (Lane::Read(one), Lane::Read(other)) => one.is_like(other),
            (Lane::Bits(_), Lane::Read(_)) | (Lane::Read(_), Lane::Bits(_)) => false,
            _ => true,
        }
    }
}

/// The first `count` channels of a register.
pub fn lanes_of(register: Register, count: usize) -> Lanes {
    (0..count)
        .map(|channel| Lane::of(register, channel))
        .collect()
}
