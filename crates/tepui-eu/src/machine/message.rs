//! Messages from a thread to the shared functions: the sampler, the data ports and the rest.

use super::registers::{ADDRESS, Registers, STATE};
use super::{Outcome, REGISTER_BYTES, Thread, Word, lanes_of};
use crate::isa::{Descriptor, Instruction, Lengths, Opcode, Operand, Place, Send};
use crate::rules::check_lengths;

const DWORDS: usize = REGISTER_BYTES / 4;

/// Everything outside the execution unit.
pub trait SharedFunctions {
    /// The error says what is wrong with the message.
    fn serve(&mut self, message: &mut Message) -> Result<(), String>;
}

/// One send. Its lanes count from the instruction's first, and masks have a bit for each.
pub struct Message<'t> {
    /// The number of the shared function.
    pub function: u8,
    pub descriptor: u32,
    pub lanes: usize,
    /// Which lane of the thread its first is.
    pub first_lane: usize,
    /// The lanes that the execution mask and the predicate enable.
    pub enabled: u32,
    /// The lanes whose results nobody sees.
    pub helpers: u32,
    pub ends_thread: bool,
    /// Whether it waits for earlier threads on the same pixels, as `sendc` does.
    pub is_ordered: bool,
    /// In registers, both ranges of a split send together.
    pub length: usize,
    pub reply_length: usize,
    /// A copy, since the reply may overwrite it.
    payload: [Word; 15 * DWORDS],
    reply_address: usize,
    registers: &'t mut Registers,
}

impl Message<'_> {
    /// A field of the descriptor, by its highest and lowest bit.
    pub fn field(&self, high: u32, low: u32) -> usize {
        (self.descriptor >> low & u32::MAX >> (31 - (high - low))) as usize
    }

    pub fn has_header(&self) -> bool {
        self.field(19, 19) != 0
    }

    pub fn enabled_lanes(&self) -> impl Iterator<Item = usize> + use<> {
        lanes_of(self.enabled)
    }

    /// A dword of the payload, counted from the start of one of its registers. Past the end it is poison.
    #[inline]
    pub fn word(&self, register: usize, dword: usize) -> Word {
        let word = self.payload[..self.length * DWORDS].get(register * DWORDS + dword);
        word.copied().unwrap_or(Word::UNDEFINED)
    }

    /// Writes a dword of the reply, counted in the same way. Past the end it does nothing.
    #[inline]
    pub fn reply(&mut self, register: usize, dword: usize, word: Word) {
        let index = register * DWORDS + dword;
        if index < self.reply_length * DWORDS {
            self.registers
                .set_dword(self.reply_address + 4 * index, word);
        }
    }

    /// `sr0.1`, in which a Gen7.5 thread tells which shared memory is its own.
    pub fn thread_state(&self) -> Word {
        self.registers.dword(STATE + 4)
    }
}

fn address(operand: &Operand) -> usize {
    match operand.place {
        Place::General(number, _) => REGISTER_BYTES * usize::from(number),
        _ => 0,
    }
}

impl Thread {
    fn descriptor(&self, descriptor: Descriptor) -> Outcome<u32> {
        match descriptor {
            Descriptor::Immediate(bits) => Ok(bits),
            Descriptor::Address(dword) => {
                let bits = self
                    .registers
                    .dword(ADDRESS + 4 * usize::from(dword))
                    .defined();
                bits.ok_or_else(|| "the descriptor is undefined".into())
            }
        }
    }

    pub(super) fn send(
        &mut self,
        instruction: &Instruction,
        send: Send,
        functions: &mut dyn SharedFunctions,
    ) -> Outcome {
        let (running, predicate) = (self.enabled(instruction), self.predicate(instruction));
        let helpers = self.helpers >> instruction.first_lane;
        if let Some(lane) = lanes_of(predicate.poison & running & !helpers).next() {
            return Err(format!("in lane {lane} the predicate is undefined"));
        }
        if let Some(lane) = lanes_of(self.dispatched & !self.active)
            .next()
            .filter(|_| send.ends_thread)
        {
            return Err(format!(
                "the thread ends, but a jump has left lane {lane} behind"
            ));
        }
        // A predicate keeps discarded lanes from memory, so from here on they compute with poison.
        self.helpers |= (running & !predicate.bits) << instruction.first_lane;
        let enabled = running & predicate.bits;
        if enabled == 0 && !send.ends_thread {
            return Ok(());
        }
        let descriptor = self.descriptor(send.descriptor)?;
        let lengths = Lengths::new(descriptor, self.descriptor(send.extended)?);
        check_lengths(self.device, instruction, send, lengths)?;

        let mut payload = [Word::UNDEFINED; 15 * DWORDS];
        let ranges = instruction.sources.iter().zip(lengths.sources);
        let addresses = ranges
            .flat_map(|(source, length)| (address(source)..).step_by(4).take(length * DWORDS));
        for (word, address) in payload.iter_mut().zip(addresses) {
            *word = self.registers.dword(address);
        }
        functions.serve(&mut Message {
            function: send.function,
            descriptor,
            lanes: instruction.lanes,
            first_lane: instruction.first_lane,
            enabled,
            helpers,
            ends_thread: send.ends_thread,
            is_ordered: matches!(instruction.opcode, Opcode::Sendc | Opcode::Sendsc),
            length: lengths.sources.iter().sum(),
            reply_length: lengths.reply,
            payload,
            reply_address: address(&instruction.destination),
            registers: &mut self.registers,
        })
    }
}
