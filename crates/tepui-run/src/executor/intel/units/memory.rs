//! What a data port addresses by byte: buffers, shared memory and scratch space.

use tepui_eu::{Device, Message, Word};
use tepui_ir::Scalar;

use super::{SCRATCH_SPACE, SHARED_MEMORY_INDEX, Units, header_word};
use crate::executor::intel::side_car::{Buffer, Surface};
use crate::executor::intel::{Outcome, require};
use crate::resources::{read_scalar, write_scalar};

const STATELESS_NON_COHERENT: usize = 253;
const SHARED_MEMORY: usize = 254;
const STATELESS: usize = 255;

#[derive(Clone, Copy)]
pub(crate) enum Memory<'a> {
    Buffer(&'a Buffer),
    Shared,
    Scratch,
}

impl<'a> Units<'a> {
    pub fn buffer(&self, index: usize) -> Outcome<Memory<'a>> {
        match self.surface(index)? {
            Surface::Buffer(buffer) => Ok(Memory::Buffer(buffer)),
            _ => Err(format!("surface {index} is not a buffer")),
        }
    }

    /// What a message's binding table index names.
    pub(super) fn memory(&self, message: &Message) -> Outcome<Memory<'a>> {
        match (message.field(7, 0), self.state.device) {
            (STATELESS, _) | (STATELESS_NON_COHERENT, Device::Gen9) => self.scratch_space(message),
            (SHARED_MEMORY, device) => {
                require(
                    self.state.compute.shared_bytes > 0,
                    "the side-car gives no shared memory",
                )?;
                let index = message
                    .thread_state()
                    .part(1, 1)
                    .defined()
                    .map(|bits| bits & 15);
                require(
                    device != Device::Gen75 || index == Some(SHARED_MEMORY_INDEX),
                    "on Gen7.5 shared memory needs word 1 of r0 in `sr0.1`",
                )?;
                Ok(Memory::Shared)
            }
            (index, _) => self.buffer(index),
        }
    }

    pub(super) fn scratch_space(&self, message: &Message) -> Outcome<Memory<'a>> {
        require(
            self.state.scratch_bytes > 0,
            "the side-car gives no scratch space",
        )?;
        require(
            message.has_header() && header_word(message, 5)? & !0x3FF == SCRATCH_SPACE,
            "a message to scratch space needs a header with the pointer from r0.5",
        )?;
        Ok(Memory::Scratch)
    }

    pub(super) fn size(&self, memory: Memory) -> usize {
        match memory {
            Memory::Buffer(Buffer::Constants(words)) => 4 * words.len(),
            Memory::Buffer(Buffer::UniformBlock(number)) => self.uniforms.buffer(*number).len(),
            Memory::Buffer(Buffer::Bound(kind, binding)) => {
                self.resources.buffer(*kind, *binding).len()
            }
            Memory::Shared => self.state.compute.shared_bytes,
            Memory::Scratch => self.state.scratch_bytes,
        }
    }

    /// The dword that a byte is in. Past the end of a buffer it is zero.
    pub fn load(&self, memory: Memory, address: usize) -> Word {
        let index = address / 4;
        let in_bytes = |bytes| {
            Word::new(read_scalar(bytes, 4 * index as u64, Scalar::U32).unwrap_or(0) as u32)
        };
        match memory {
            Memory::Buffer(Buffer::Constants(words)) => words
                .get(index)
                .map_or(Word::new(0), |&it| self.constant(it)),
            Memory::Buffer(Buffer::UniformBlock(number)) => in_bytes(self.uniforms.buffer(*number)),
            Memory::Buffer(Buffer::Bound(kind, binding)) => {
                in_bytes(self.resources.buffer(*kind, *binding))
            }
            Memory::Shared => self.shared.get(index).copied().unwrap_or(Word::UNDEFINED),
            Memory::Scratch => self.scratch.get(index).copied().unwrap_or(Word::UNDEFINED),
        }
    }

    /// Past the end it does nothing. Only a buffer forgets what is poison.
    pub(super) fn store(&mut self, memory: Memory, address: usize, word: Word) -> Outcome {
        let (index, size) = (address / 4, self.size(memory));
        let words = match memory {
            Memory::Buffer(Buffer::Bound(kind, binding)) => {
                self.check_side_effect()?;
                let bytes = self.resources.buffer_mut(*kind, *binding);
                write_scalar(
                    bytes,
                    4 * index as u64,
                    Scalar::U32,
                    word.conspicuous().into(),
                );
                return Ok(());
            }
            Memory::Buffer(_) => return Err("the surface may only be read".into()),
            Memory::Shared => &mut self.shared,
            Memory::Scratch => &mut self.scratch,
        };
        if address < size {
            words.resize(words.len().max(index + 1), Word::UNDEFINED);
            words[index] = word;
        }
        Ok(())
    }

    /// One, two or four bytes at any address.
    pub(super) fn load_bytes(&self, memory: Memory, address: usize, count: usize) -> Word {
        let mut word = Word::UNDEFINED;
        for (byte, at) in (address..address + count).enumerate() {
            word.set_part(byte, 1, self.load(memory, at).part(at % 4, 1));
        }
        word
    }

    pub(super) fn store_bytes(
        &mut self,
        memory: Memory,
        address: usize,
        count: usize,
        bytes: Word,
    ) -> Outcome {
        (address..address + count)
            .enumerate()
            .try_for_each(|(byte, at)| {
                let mut word = self.load(memory, at);
                word.set_part(at % 4, 1, bytes.part(byte, 1));
                self.store(memory, at, word)
            })
    }
}
