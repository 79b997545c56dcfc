//! The atomic operations of the data port.

use tepui_eu::{Message, Word};

use crate::executor::intel::Outcome;

#[derive(Clone, Copy)]
pub(super) struct Atomic {
    /// How many values each lane sends.
    pub operands: usize,
    /// From the old value and the operands to the new one.
    update: fn(u32, u32, u32) -> u32,
    pub is_exchange: bool,
    returns_new: bool,
}

const EXCHANGE: usize = 4;
const PRE_DECREMENT: usize = 15;

impl Atomic {
    pub fn integer(message: &Message) -> Outcome<Atomic> {
        let number = message.field(11, 8);
        let (operands, update): (_, fn(u32, u32, u32) -> u32) = match number {
            1 => (1, |old, x, _| old & x),
            2 => (1, |old, x, _| old | x),
            3 => (1, |old, x, _| old ^ x),
            EXCHANGE => (1, |_, x, _| x),
            5 => (0, |old, _, _| old.wrapping_add(1)),
            6 | PRE_DECREMENT => (0, |old, _, _| old.wrapping_sub(1)),
            7 => (1, |old, x, _| old.wrapping_add(x)),
            8 => (1, |old, x, _| old.wrapping_sub(x)),
            9 => (1, |old, x, _| x.wrapping_sub(old)),
            10 => (1, |old, x, _| (old as i32).max(x as i32) as u32),
            11 => (1, |old, x, _| (old as i32).min(x as i32) as u32),
            12 => (1, |old, x, _| old.max(x)),
            13 => (1, |old, x, _| old.min(x)),
            14 => (
                2,
                |old, expected, new| if old == expected { new } else { old },
            ),
            _ => return Err("atomics on qwords are not supported".into()),
        };
        Ok(Atomic {
            operands,
            update,
            is_exchange: number == EXCHANGE,
            returns_new: number == PRE_DECREMENT,
        })
    }

    pub fn float(message: &Message) -> Outcome<Atomic> {
        let (operands, update): (_, fn(u32, u32, u32) -> u32) = match message.field(11, 8) {
            1 => (1, |old, x, _| {
                f32::from_bits(old).max(f32::from_bits(x)).to_bits()
            }),
            2 => (1, |old, x, _| {
                f32::from_bits(old).min(f32::from_bits(x)).to_bits()
            }),
            3 => (2, |old, expected, new| {
                if f32::from_bits(old) == f32::from_bits(expected) {
                    new
                } else {
                    old
                }
            }),
            _ => return Err("the atomic operation is reserved".into()),
        };
        Ok(Atomic {
            operands,
            update,
            is_exchange: false,
            returns_new: false,
        })
    }

    /// What memory holds afterwards, and the reply.
    pub fn apply(self, old: Word, operands: [Word; 2]) -> (Word, Word) {
        let is_defined = operands[..self.operands].iter().all(|it| it.poison == 0);
        let new = match is_defined && (self.is_exchange || old.poison == 0) {
            true => Word::new((self.update)(old.bits, operands[0].bits, operands[1].bits)),
            false => Word::UNDEFINED,
        };
        (new, if self.returns_new { new } else { old })
    }
}
