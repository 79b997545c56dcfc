//! Reads sources through their regions and modifiers, and writes results.

use super::registers::{ACCUMULATOR, ADDRESS, Registers};
use super::value::{Value, Values, from_half, to_half};
use super::{Outcome, REGISTER_BYTES, REGISTERS, Thread, Word, lanes_of};
use crate::isa::{Device, Instruction, Operand, Place, Special, Type};

/// The bits of a lane's element of an immediate.
fn immediate(bits: u64, ty: Type, lane: usize) -> i64 {
    match ty {
        Type::Uv => (bits >> (lane % 8 * 4) & 15) as i64,
        Type::V => ((bits >> (lane % 8 * 4)) as i64) << 60 >> 60,
        // A sign, three bits of exponent with a bias of 3, and four of mantissa.
        Type::Vf => {
            let byte = (bits >> (lane % 4 * 8)) as i64;
            let magnitude = match byte & 0x7F {
                0 => 0,
                rest => (rest << 19) + (124 << 23),
            };
            (byte & 0x80) << 24 | magnitude
        }
        _ => bits as i64,
    }
}

/// Applies a source's modifiers. With `is_inversion`, negating an integer flips its bits.
fn modified(mut value: Value, source: &Operand, is_inversion: bool) -> Value {
    if source.ty.is_float() {
        value.number &= !(i64::from(source.absolute) << 31);
        value.number ^= i64::from(source.negate) << 31;
        return value;
    }
    if is_inversion {
        value.number = !value.number;
        return value;
    }
    if source.absolute {
        value.number = value.number.wrapping_abs();
    }
    if source.negate {
        value.number = value.number.wrapping_neg();
    }
    let value = Value::derived(value.number, value.poison);
    // Only the accumulator has a 33rd bit for the sign.
    match source.ty.bytes() == 4 && !source.is_accumulator() {
        true => value.wrapped(source.ty),
        false => value,
    }
}

impl Thread {
    /// The address of a lane's element of an indirect operand. `None` if it is poison or not in a
    /// general register.
    fn indirect(
        &self,
        operand: &Operand,
        word: u8,
        displacement: i16,
        lane: usize,
    ) -> Option<usize> {
        let (region, size) = (operand.region, operand.ty.bytes());
        let row = if region.vertical.is_none() {
            lane / usize::from(region.width)
        } else {
            0
        };
        let base = self
            .registers
            .read(ADDRESS + 2 * (usize::from(word) + row), 2)
            .defined()?;
        let first = (base as usize).checked_add_signed(displacement.into())?;
        let address = first + region.element(lane) * size;
        (address % size == 0 && address < REGISTERS * REGISTER_BYTES).then_some(address)
    }

    #[inline]
    fn element(&self, address: usize, size: usize) -> Value {
        if size < 8 {
            return Value::from_word(self.registers.read(address, size));
        }
        let [low, high] = [address, address + 4].map(|it| self.registers.dword(it));
        Value::derived(
            i64::from(high.bits) << 32 | i64::from(low.bits),
            low.poison | high.poison,
        )
    }

    /// The elements as they lie in their registers.
    fn fetch(&self, instruction: &Instruction, source: &Operand, values: &mut [Value]) {
        let size = source.ty.bytes();
        let lanes = values.iter_mut().enumerate();
        let first = match source.place {
            Place::General(number, byte) => {
                REGISTER_BYTES * usize::from(number) + usize::from(byte)
            }
            Place::Immediate(bits) => {
                return lanes.for_each(|(lane, it)| {
                    *it = Value::derived(immediate(bits, source.ty, lane), 0)
                });
            }
            Place::Indirect(word, displacement) => {
                return lanes.for_each(|(lane, it)| {
                    let address = self.indirect(source, word, displacement, lane);
                    *it = address.map_or(Value::from_word(Word::UNDEFINED), |at| {
                        self.element(at, size)
                    });
                });
            }
            // It knows nothing of the dispatch mask, and on Gen7.5 it heeds NoMask.
            Place::Special(Special::ChannelEnable, _) => {
                let mask = match self.device == Device::Gen75 && instruction.ignores_mask {
                    true => u32::MAX,
                    false => (self.active | !self.dispatched) >> instruction.first_lane,
                };
                return values.fill(Value::derived(mask.into(), 0));
            }
            Place::Special(special, byte) => Registers::address_of(special) + usize::from(byte),
        };
        if source.region.is_scalar() {
            values.fill(self.element(first, size));
        } else if size == 4 {
            lanes.for_each(|(lane, it)| {
                *it = Value::from_word(
                    self.registers
                        .dword(first + 4 * source.region.element(lane)),
                );
            });
        } else {
            lanes.for_each(|(lane, it)| {
                *it = self.element(first + size * source.region.element(lane), size)
            });
        }
    }

    pub(super) fn read(&self, instruction: &Instruction, source: &Operand, values: &mut Values) {
        let values = &mut values[..instruction.lanes];
        self.fetch(instruction, source, values);
        let ty = source.ty;
        match ty {
            Type::F | Type::Vf | Type::Ud if !source.is_immediate() => {}
            Type::Hf => values.iter_mut().for_each(|it| *it = from_half(*it)),
            _ => values.iter_mut().for_each(|it| *it = it.wrapped(ty)),
        }
        if source.has_modifier() {
            let is_inversion = self.device == Device::Gen9 && instruction.opcode.is_logic();
            values
                .iter_mut()
                .for_each(|it| *it = modified(*it, source, is_inversion));
        }
    }

    /// Writes results that have been converted to the destination's type.
    pub(super) fn write(&mut self, to: &Operand, values: &Values, mask: u32) -> Outcome {
        let (size, stride) = (to.ty.bytes(), usize::from(to.region.horizontal));
        let first = match to.place {
            Place::General(number, byte) => {
                REGISTER_BYTES * usize::from(number) + usize::from(byte)
            }
            Place::Special(Special::Null, _) | Place::Immediate(_) => return Ok(()),
            Place::Special(special, byte) => Registers::address_of(special) + usize::from(byte),
            Place::Indirect(word, displacement) => {
                let address = |lane| self.indirect(to, word, displacement, lane);
                let first =
                    address(0).filter(|_| lanes_of(mask).all(|lane| address(lane).is_some()));
                first.ok_or("the destination's address is undefined, misaligned or past r127")?
            }
        };
        for lane in lanes_of(mask) {
            let address = first + lane * stride * size;
            let value = if to.ty == Type::Hf {
                to_half(values[lane])
            } else {
                values[lane]
            };
            let (bits, poison) = (value.number as u32, value.poison);
            match size {
                4 => self.registers.set_dword(address, Word { bits, poison }),
                8 => {
                    self.registers.set_dword(address, Word { bits, poison });
                    let bits = (value.number >> 32) as u32;
                    self.registers.set_dword(address + 4, Word { bits, poison });
                }
                _ => self.registers.write(address, size, Word { bits, poison }),
            }
        }
        Ok(())
    }

    /// Keeps all the bits of integer results that go to the accumulator.
    pub(super) fn widen_accumulator(&mut self, values: &Values, mask: u32) {
        for lane in lanes_of(mask) {
            self.registers.wide_accumulator[lane] = values[lane].number;
        }
    }

    /// The accumulator, as an opcode reads it that does not name it.
    pub(super) fn accumulated(&self, ty: Type, lane: usize) -> Value {
        let value = self.element(ACCUMULATOR + lane * ty.bytes(), ty.bytes());
        match ty {
            Type::F => value,
            Type::Hf => from_half(value),
            _ => Value::derived(self.registers.wide_accumulator[lane], value.poison),
        }
    }
}
