//! Integer arithmetic, in 64 bits. Logic and shifts follow poison bit by bit.

use std::array;

use super::alu::Lanes;
use super::flags::{both, either};
use super::value::{Value, Values};
use super::{Thread, Word};
use crate::isa::{Detail, Device, Function, Instruction, Opcode, Type};

#[inline(always)]
fn map(lanes: &mut Lanes, result: impl Fn(i64, i64, i64) -> i64) {
    lanes.map(|_, [a, b, c]| {
        Value::derived(
            result(a.number, b.number, c.number),
            a.poison | b.poison | c.poison,
        )
    });
}

fn word(value: Value) -> Word {
    Word {
        bits: value.number as u32,
        poison: value.poison,
    }
}

/// `shift` takes the bits and the count.
#[inline(always)]
fn map_shift(lanes: &mut Lanes, count_mask: i64, shift: impl Fn(i64, i64) -> i64) {
    lanes.map(|_, [a, b, _]| {
        let count = b.number & count_mask;
        let number = shift(a.number, count);
        match i64::from(b.poison) & count_mask {
            0 => Value {
                number,
                poison: shift((a.poison as i32).into(), count) as u32,
            },
            _ => Value::derived(number, u32::MAX),
        }
    });
}

fn extract_field(width: i64, offset: i64, bits: i64) -> i64 {
    match (width & 31, offset & 31) {
        (0, _) => 0,
        (width, offset) if width + offset >= 32 => bits >> offset,
        (width, offset) => bits << (64 - width - offset) >> (64 - width),
    }
}

/// How many bits come before the first that differs from the sign. All ones if none does.
fn first_bit_from_high(number: i64) -> i64 {
    match (if number < 0 { !number } else { number }) as u32 {
        0 => -1,
        bits => bits.leading_zeros().into(),
    }
}

fn quotient(a: i64, b: i64, ty: Type) -> i64 {
    a.checked_div(b).unwrap_or(match ty {
        Type::D if a < 0 => i32::MIN.into(),
        Type::D => i32::MAX.into(),
        _ => u32::MAX.into(),
    })
}

pub(super) fn remainders(lanes: &Lanes) -> Values {
    let [a, b, _] = &lanes.sources;
    array::from_fn(|lane| {
        let remainder = a[lane].number.checked_rem(b[lane].number);
        Value::derived(remainder.unwrap_or(-1), a[lane].poison | b[lane].poison)
    })
}

impl Thread {
    pub(super) fn integer_arithmetic(&self, instruction: &Instruction, lanes: &mut Lanes) {
        let (to, ty) = (instruction.destination.ty, instruction.sources[0].ty);
        let is_wide = ty.bytes() == 8 || to.bytes() == 8;
        let (count_mask, unsigned) = if is_wide {
            (63, u64::MAX)
        } else {
            (31, u32::MAX.into())
        };
        // Haswell's multiplier takes 16 bits of the second source.
        let is_narrow = self.device == Device::Gen75
            && instruction
                .sources
                .last()
                .is_some_and(|it| it.ty.bytes() == 4);
        let product = |a: i64, b: i64| a.wrapping_mul(if is_narrow { b & 0xFFFF } else { b });
        let logic = |number, poison| Value { number, poison };
        match (instruction.opcode, instruction.detail) {
            (_, Detail::Math(Function::Remainder)) => lanes.results = remainders(lanes),
            (_, Detail::Math(_)) => map(lanes, |a, b, _| quotient(a, b, ty)),
            (Opcode::Not, _) => lanes.map(|_, [a, ..]| logic(!a.number, a.poison)),
            (Opcode::And, _) => {
                lanes.map(|_, [a, b, _]| logic(a.number & b.number, both(word(a), word(b)).poison))
            }
            (Opcode::Or, _) => lanes
                .map(|_, [a, b, _]| logic(a.number | b.number, either(word(a), word(b)).poison)),
            (Opcode::Xor, _) => {
                lanes.map(|_, [a, b, _]| logic(a.number ^ b.number, a.poison | b.poison))
            }
            (Opcode::Shl, _) => map_shift(lanes, count_mask, |a, count| a << count),
            (Opcode::Shr, _) => map_shift(lanes, count_mask, |a, count| {
                ((a as u64 & unsigned) >> count) as i64
            }),
            // It copies the top bit only of a signed type.
            (Opcode::Asr, _) => map_shift(lanes, count_mask, |a, count| a >> count),
            (Opcode::Add | Opcode::Addc, _) => map(lanes, |a, b, _| a.wrapping_add(b)),
            (Opcode::Subb, _) => map(lanes, |a, b, _| a - b),
            (Opcode::Avg, _) => map(lanes, |a, b, _| a.wrapping_add(b).wrapping_add(1) >> 1),
            (Opcode::Mul, _) => map(lanes, |a, b, _| product(a, b)),
            (Opcode::Mac, _) => lanes.map(|lane, [a, b, _]| {
                let sum = self.accumulated(to, lane);
                Value::derived(
                    sum.number.wrapping_add(product(a.number, b.number)),
                    sum.poison | a.poison | b.poison,
                )
            }),
            (Opcode::Mach, _) => lanes.map(|lane, [a, b, _]| {
                let full = self.full_product(to, lane, a, b);
                logic(full.number >> 32, full.poison)
            }),
            _ => bit_fields(instruction.opcode, ty, lanes),
        }
    }

    /// `mach` adds the product with the high word to that with the low word, which `mul` has left in
    /// the accumulator.
    fn full_product(&self, ty: Type, lane: usize, a: Value, b: Value) -> Value {
        let low = self.accumulated(ty, lane);
        let high = a.number.wrapping_mul(b.number >> 16) << 16;
        Value::derived(
            low.number.wrapping_add(high),
            low.poison | a.poison | b.poison,
        )
    }

    /// What an opcode leaves in the accumulator, if that is not its result.
    pub(super) fn accumulator_results(
        &self,
        instruction: &Instruction,
        lanes: &Lanes,
    ) -> Option<Values> {
        let ([a, b, _], results) = (&lanes.sources, &lanes.results);
        match instruction.opcode {
            Opcode::Mach => Some(array::from_fn(|lane| {
                self.full_product(instruction.destination.ty, lane, a[lane], b[lane])
            })),
            Opcode::Addc | Opcode::Subb => {
                Some(results.map(|it| Value::derived(it.number >> 32 & 1, it.poison)))
            }
            _ if instruction.sources[0].ty.is_float() || instruction.destination.ty.is_float() => {
                None
            }
            _ => Some(*results),
        }
    }
}

fn bit_fields(opcode: Opcode, ty: Type, lanes: &mut Lanes) {
    match opcode {
        Opcode::Bfrev => map(lanes, |a, _, _| (a as u32).reverse_bits().into()),
        Opcode::Cbit => map(lanes, |a, _, _| (a as u32).count_ones().into()),
        Opcode::Lzd => map(lanes, |a, _, _| (a as u32).leading_zeros().into()),
        Opcode::Fbh => map(lanes, |a, _, _| first_bit_from_high(a)),
        // The bits above the first that is set do not matter.
        Opcode::Fbl => lanes.map(|_, [a, ..]| match a.number as u32 {
            0 => Value::derived(-1, a.poison),
            bits => Value::derived(bits.trailing_zeros().into(), a.poison & (bits ^ (bits - 1))),
        }),
        Opcode::Bfi1 => map(lanes, |width, offset, _| {
            ((1 << (width & 31)) - 1) << (offset & 31)
        }),
        Opcode::Bfi2 => map(lanes, |mask, insert, base| {
            insert << ((mask as u32).trailing_zeros() % 32) & mask | base & !mask
        }),
        _ if ty == Type::D => map(lanes, extract_field),
        _ => map(lanes, |width, offset, bits| {
            bits >> (offset & 31) & ((1 << (width & 31)) - 1)
        }),
    }
}
