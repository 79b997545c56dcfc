//! Predicates, and the conditions that set flags.

use std::cmp::Ordering;

use super::registers::FLAGS;
use super::value::Value;
use super::{Thread, Word};
use crate::isa::{Combine, Condition, Instruction};

/// Where the flag of an instruction's first lane lies: its register's address, and its bit.
fn position(instruction: &Instruction) -> (usize, usize) {
    let flag = usize::from(instruction.flag);
    (
        FLAGS + 4 * (flag / 2),
        16 * (flag % 2) + instruction.first_lane,
    )
}

fn inverse(flags: Word) -> Word {
    Word {
        bits: !flags.bits,
        ..flags
    }
}

/// A bit that is known to be set decides, whatever the other is.
pub(super) fn either(a: Word, b: Word) -> Word {
    Word {
        bits: a.bits | b.bits,
        poison: (a.poison | b.poison) & (a.poison | !a.bits) & (b.poison | !b.bits),
    }
}

pub(super) fn both(a: Word, b: Word) -> Word {
    inverse(either(inverse(a), inverse(b)))
}

/// Gives each bit whether any in its group is set.
fn any(flags: Word, group: u8) -> Word {
    let mut result = Word::new(0);
    for first in (0..32).step_by(group.into()) {
        let mask = u32::MAX >> (32 - group) << first;
        if flags.bits & mask != 0 {
            result.bits |= mask;
        }
        if flags.bits & !flags.poison & mask == 0 && flags.poison & mask != 0 {
            result.poison |= mask;
        }
    }
    result
}

impl Thread {
    /// For each of the instruction's own lanes, whether its predicate holds.
    pub(super) fn predicate(&self, instruction: &Instruction) -> Word {
        let Some(predicate) = instruction.predicate else {
            return Word::new(u32::MAX);
        };
        let (address, shift) = position(instruction);
        let flags = self.registers.dword(address);
        let [f0, f1] = [FLAGS, FLAGS + 4].map(|it| self.registers.dword(it));
        let holds = match predicate.combine {
            Combine::Own => flags,
            Combine::Any(group) => any(flags, group),
            Combine::All(group) => inverse(any(inverse(flags), group)),
            Combine::AnyVertical => either(f0, f1),
            Combine::AllVertical => both(f0, f1),
            Combine::Channel(channel) => any(both(flags, Word::new(0x1111_1111 << channel)), 4),
        };
        let holds = if predicate.is_inverted {
            inverse(holds)
        } else {
            holds
        };
        Word {
            bits: holds.bits >> shift,
            poison: holds.poison >> shift,
        }
    }

    /// Sets the flags of the instruction's own lanes in `mask`.
    pub(super) fn set_flags(
        &mut self,
        instruction: &Instruction,
        mask: u32,
        flag: impl Fn(usize) -> (bool, u32),
    ) {
        let (address, shift) = position(instruction);
        let mut flags = self.registers.dword(address);
        for lane in super::lanes_of(mask) {
            let ((holds, poison), bit) = (flag(lane), shift + lane);
            flags.bits = flags.bits & !(1 << bit) | u32::from(holds) << bit;
            flags.poison = flags.poison & !(1 << bit) | u32::from(poison != 0) << bit;
        }
        self.registers.set_dword(address, flags);
    }
}

/// `None` if either is a NaN.
#[inline]
pub(super) fn order(a: Value, b: Value, are_floats: bool) -> Option<Ordering> {
    match are_floats {
        true => a.float().partial_cmp(&b.float()),
        false => Some(a.number.cmp(&b.number)),
    }
}

#[inline]
pub(super) fn holds(condition: Condition, order: Option<Ordering>) -> bool {
    match condition {
        Condition::Equal => order.is_some_and(Ordering::is_eq),
        Condition::NotEqual => order.is_none_or(Ordering::is_ne),
        Condition::Greater => order.is_some_and(Ordering::is_gt),
        Condition::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        Condition::Less => order.is_some_and(Ordering::is_lt),
        Condition::LessOrEqual => order.is_some_and(Ordering::is_le),
        Condition::Unordered => order.is_none(),
        Condition::Overflow => false,
    }
}
