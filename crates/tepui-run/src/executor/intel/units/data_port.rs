//! The messages of the data ports that address memory: in blocks, scattered, or by vector.

use tepui_eu::{Device, Message, REGISTER_BYTES, Word};

use super::atomics::Atomic;
use super::memory::Memory;
use super::{
    Units, check_lanes, check_lengths, enabled_channels, header_word, surface_lanes,
    undefined_address,
};
use crate::executor::intel::{Outcome, require};

const OWORD_BYTES: usize = 16;
const SCRATCH_READ_BY_DWORDS: usize = 0b101;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
}

use Access::{Read, Write};

fn unsupported(port: &str, kind: usize) -> Outcome {
    Err(format!("message {kind} of the {port} is not supported"))
}

impl Units<'_> {
    pub(super) fn constant_cache(&mut self, message: &mut Message) -> Outcome {
        match message.field(18, 14) {
            0 | 1 | 3 => self.data_cache_0(message),
            other => unsupported("constant cache", other),
        }
    }

    pub(super) fn data_cache_0(&mut self, message: &mut Message) -> Outcome {
        match message.field(18, 14) {
            0 => self.oword_block(message, Read, OWORD_BYTES),
            1 => self.oword_block(message, Read, 1),
            3 => self.dword_scattered(message, Read),
            4 => self.byte_scattered(message, Read),
            7 => fence(message),
            8 => self.oword_block(message, Write, OWORD_BYTES),
            11 => self.dword_scattered(message, Write),
            12 => self.byte_scattered(message, Write),
            16..24 => self.scratch_block(message, Read),
            24.. => self.scratch_block(message, Write),
            other => unsupported("data cache's port 0", other),
        }
    }

    pub(super) fn data_cache_1(&mut self, message: &mut Message) -> Outcome {
        match message.field(18, 14) {
            1 => self.untyped(message, Read),
            2 => self.untyped_atomic(message, Atomic::integer(message)?),
            5 => self.typed(message, Read),
            6 => self.typed_atomic(message, Atomic::integer(message)?),
            9 => self.untyped(message, Write),
            13 => self.typed(message, Write),
            27 if self.state.device == Device::Gen9 => {
                self.untyped_atomic(message, Atomic::float(message)?)
            }
            other => unsupported("data cache's port 1", other),
        }
    }

    /// The header has the offset, in units of so many bytes.
    fn oword_block(&mut self, message: &mut Message, access: Access, unit: usize) -> Outcome {
        let dwords = match message.field(10, 8) {
            0 => 0..4,
            1 => 4..8,
            size @ 2..=4 => 0..2 << size,
            _ => return Err("the block size is reserved".into()),
        };
        require(message.has_header(), "a block message needs a header")?;
        let address = header_word(message, 2)? as usize * unit;
        require(address.is_multiple_of(4), "a block must start at a dword")?;
        self.block(message, access, self.memory(message)?, address, dwords)
    }

    fn scratch_block(&mut self, message: &mut Message, access: Access) -> Outcome {
        let registers = match (self.state.device, message.field(13, 12)) {
            (Device::Gen75, 2) => return Err("the block size is reserved".into()),
            (Device::Gen75, size) => size + 1,
            (Device::Gen9, size) => 1 << size,
        };
        let address = message.field(11, 0) * REGISTER_BYTES;
        self.block(
            message,
            access,
            self.scratch_space(message)?,
            address,
            0..8 * registers,
        )
    }

    /// Each dword belongs to a lane, in turn. Of the reads, only that of scratch space by dwords heeds the
    /// execution mask.
    fn block(
        &mut self,
        message: &mut Message,
        access: Access,
        memory: Memory,
        address: usize,
        dwords: std::ops::Range<usize>,
    ) -> Outcome {
        require(
            !matches!(memory, Memory::Scratch) || address + 4 * dwords.len() <= self.size(memory),
            "the block goes past the side-car's `scratch_bytes`",
        )?;
        let registers = dwords.len().div_ceil(8);
        match access {
            Read => check_lengths(message, 1, registers)?,
            Write => check_lengths(message, 1 + registers, 0)?,
        }
        let is_masked = access == Write || message.field(18, 16) == SCRATCH_READ_BY_DWORDS;
        for (dword, at) in dwords.zip((address..).step_by(4)) {
            match access {
                _ if is_masked && message.enabled >> (dword % message.lanes.max(8)) & 1 == 0 => {}
                Read => message.reply(0, dword, self.load(memory, at)),
                Write => self.store(memory, at, message.word(1, dword))?,
            }
        }
        Ok(())
    }

    fn dword_scattered(&mut self, message: &mut Message, access: Access) -> Outcome {
        require(message.field(9, 9) != 0, "the block size is reserved")?;
        self.scattered(message, access, 4, 4)
    }

    fn byte_scattered(&mut self, message: &mut Message, access: Access) -> Outcome {
        require(message.field(11, 10) < 3, "the data size is reserved")?;
        self.scattered(message, access, 1, 1 << message.field(11, 10))
    }

    /// Each lane has an offset in units of so many bytes, which adds to any that the header has.
    fn scattered(
        &mut self,
        message: &mut Message,
        access: Access,
        unit: usize,
        bytes: usize,
    ) -> Outcome {
        let (memory, step) = (self.memory(message)?, 1 + message.field(8, 8));
        let first = usize::from(message.has_header());
        let base = if message.has_header() {
            header_word(message, 2)?
        } else {
            0
        };
        check_lanes(message, 8 * step)?;
        match access {
            Read => check_lengths(message, first + step, step)?,
            Write => check_lengths(message, first + 2 * step, 0)?,
        }
        for lane in message.enabled_lanes() {
            let offset = message.word(first, lane).defined();
            match (
                access,
                offset.map(|it| it.wrapping_add(base) as usize * unit),
            ) {
                (Read, Some(address)) => {
                    message.reply(0, lane, self.load_bytes(memory, address, bytes))
                }
                (Read, None) => message.reply(0, lane, Word::UNDEFINED),
                (Write, Some(address)) => {
                    self.store_bytes(memory, address, bytes, message.word(first + step, lane))?
                }
                (Write, None) => undefined_address(message, lane)?,
            }
        }
        Ok(())
    }

    /// Each lane has the address of up to four dwords.
    fn untyped(&mut self, message: &mut Message, access: Access) -> Outcome {
        let step = match message.field(13, 12) {
            1 => 2,
            2 => 1,
            _ => return Err("only SIMD8 and SIMD16 are supported in an untyped message".into()),
        };
        let (memory, first) = (self.memory(message)?, usize::from(message.has_header()));
        let channels = data_channels(message, access)?;
        let data = step * channels.clone().count();
        check_lanes(message, 8 * step)?;
        match access {
            Read => check_lengths(message, first + step, data)?,
            Write => check_lengths(message, first + step + data, 0)?,
        }
        for lane in surface_lanes(message, 0)? {
            let address = dword_address(message, first, lane)?;
            for (index, channel) in channels.clone().enumerate() {
                match (access, address.map(|it| it + 4 * channel)) {
                    (Read, Some(address)) => {
                        message.reply(index * step, lane, self.load(memory, address))
                    }
                    (Read, None) => message.reply(index * step, lane, Word::UNDEFINED),
                    (Write, Some(address)) => {
                        self.store(
                            memory,
                            address,
                            message.word(first + step * (1 + index), lane),
                        )?;
                    }
                    (Write, None) => undefined_address(message, lane)?,
                }
            }
        }
        Ok(())
    }

    fn untyped_atomic(&mut self, message: &mut Message, atomic: Atomic) -> Outcome {
        let (memory, first) = (self.memory(message)?, usize::from(message.has_header()));
        let step = 2 - message.field(12, 12);
        check_lanes(message, 8 * step)?;
        check_lengths(
            message,
            first + step * (1 + atomic.operands),
            step * message.field(13, 13),
        )?;
        for lane in surface_lanes(message, 0)? {
            let Some(address) = dword_address(message, first, lane)? else {
                undefined_address(message, lane)?;
                continue;
            };
            let operands = [1, 2].map(|index| message.word(first + step * index, lane));
            let (stored, result) = atomic.apply(self.load(memory, address), operands);
            self.store(memory, address, stored)?;
            message.reply(0, lane, result);
        }
        Ok(())
    }
}

/// The channels that a surface read or write has.
pub(super) fn data_channels(
    message: &Message,
    access: Access,
) -> Outcome<impl Iterator<Item = usize> + Clone + use<>> {
    let mask = message.field(11, 8);
    require(mask != 15, "the message has no channel")?;
    require(
        access == Read || matches!(mask, 0 | 8 | 12 | 14),
        "the channels of a write must be x, xy, xyz or xyzw",
    )?;
    Ok(enabled_channels(mask))
}

/// `None` if it is undefined.
fn dword_address(message: &Message, register: usize, lane: usize) -> Outcome<Option<usize>> {
    let address = message.word(register, lane).defined();
    require(
        address.is_none_or(|it| it % 4 == 0),
        "an untyped message must address whole dwords",
    )?;
    Ok(address.map(|it| it as usize))
}

/// Messages complete in order here, so a fence has only to reply.
fn fence(message: &mut Message) -> Outcome {
    require(message.has_header(), "a fence needs a header")?;
    check_lengths(message, 1, message.field(13, 13))?;
    (0..8).for_each(|dword| message.reply(0, dword, Word::UNDEFINED));
    Ok(())
}
