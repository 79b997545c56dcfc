//! All of a thread's registers in one address space, each bit with its poison.

use crate::isa::Special;

/// How many general registers there are.
pub const REGISTERS: usize = 128;
pub const REGISTER_BYTES: usize = 32;

/// What an unwritten dword holds. As a float it is 1e30, and as an integer out of every range.
pub const POISON: u32 = 0x7149_F2CA;

pub(super) const ACCUMULATOR: usize = REGISTERS * REGISTER_BYTES;
pub(super) const ADDRESS: usize = ACCUMULATOR + 2 * REGISTER_BYTES;
pub(super) const FLAGS: usize = ADDRESS + REGISTER_BYTES;
pub(super) const STATE: usize = FLAGS + 8;
pub(super) const CONTROL: usize = STATE + 16;
/// Never written, so it reads as poison.
const NOTHING: usize = CONTROL + 16;
const DWORDS: usize = NOTHING / 4 + 1;

/// A dword, and which of its bits are poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    pub bits: u32,
    pub poison: u32,
}

impl Word {
    pub const UNDEFINED: Word = Word {
        bits: POISON,
        poison: u32::MAX,
    };

    pub const fn new(bits: u32) -> Word {
        Word { bits, poison: 0 }
    }

    /// `None` if any bit is poison.
    #[inline]
    pub fn defined(self) -> Option<u32> {
        (self.poison == 0).then_some(self.bits)
    }

    /// Its bits, with those of [`POISON`] for any that are poison.
    #[inline]
    pub fn conspicuous(self) -> u32 {
        self.bits & !self.poison | POISON & self.poison
    }

    /// So many bytes of it, moved to the low end.
    #[inline]
    pub fn part(self, first_byte: usize, bytes: usize) -> Word {
        let part = |bits: u32| bits >> (8 * first_byte) & u32::MAX >> (32 - 8 * bytes);
        Word {
            bits: part(self.bits),
            poison: part(self.poison),
        }
    }

    /// Replaces so many bytes of it by the low ones of `part`.
    #[inline]
    pub fn set_part(&mut self, first_byte: usize, bytes: usize, part: Word) {
        let shift = 8 * first_byte;
        let mask = u32::MAX >> (32 - 8 * bytes) << shift;
        self.bits = self.bits & !mask | part.bits << shift & mask;
        self.poison = self.poison & !mask | part.poison << shift & mask;
    }
}

#[derive(Clone)]
pub(super) struct Registers {
    dwords: [Word; DWORDS],
    /// An integer dword of the accumulator has more bits than can be read. This is all of each.
    pub wide_accumulator: [i64; super::MAX_LANES],
}

impl Registers {
    pub fn new() -> Registers {
        Registers {
            dwords: [Word::UNDEFINED; DWORDS],
            wide_accumulator: [0; super::MAX_LANES],
        }
    }

    pub fn address_of(special: Special) -> usize {
        match special {
            Special::Address => ADDRESS,
            Special::Accumulator(number) => ACCUMULATOR + REGISTER_BYTES * usize::from(number),
            Special::Flag(number) => FLAGS + 4 * usize::from(number),
            Special::State => STATE,
            Special::Control => CONTROL,
            Special::Null | Special::ChannelEnable | Special::Notification => NOTHING,
        }
    }

    #[inline]
    pub fn dword(&self, address: usize) -> Word {
        self.dwords[(address / 4).min(DWORDS - 1)]
    }

    #[inline]
    pub fn set_dword(&mut self, address: usize, word: Word) {
        if address < NOTHING {
            self.dwords[address / 4] = word;
        }
    }

    /// An aligned byte, word or dword.
    #[inline]
    pub fn read(&self, address: usize, bytes: usize) -> Word {
        self.dword(address).part(address % 4, bytes)
    }

    #[inline]
    pub fn write(&mut self, address: usize, bytes: usize, part: Word) {
        if address < NOTHING {
            self.dwords[address / 4].set_part(address % 4, bytes, part);
        }
    }
}
