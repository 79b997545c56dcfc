//! Runs one thread of a kernel.
//!
//! Each bit of each register is poison until it is written, and so is whatever is computed from
//! poison. A select on poison gives poison; a jump, an address or a send's predicate must be free of it.

mod alu;
mod flags;
mod float;
mod integer;
mod jumps;
mod message;
mod operands;
mod registers;
mod value;

pub use message::{Message, SharedFunctions};
pub use registers::{POISON, REGISTER_BYTES, REGISTERS, Word};

use crate::isa::{Detail, Device, Instruction, Opcode};
use crate::{Fault, Kernel};
use registers::Registers;

/// Of an instruction. A thread has at most half as many.
const MAX_LANES: usize = 32;

/// The error is why the thread cannot go on.
type Outcome<T = ()> = Result<T, String>;

/// Why a thread has stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ended,
    /// It is at a `wait`, until [`Thread::notify`].
    Waiting,
}

/// The registers and the position of a hardware thread. Masks have a bit for each lane.
#[derive(Clone)]
pub struct Thread {
    device: Device,
    registers: Registers,
    /// The position of the next instruction.
    next: usize,
    dispatched: u32,
    active: u32,
    /// For each lane that is dispatched but not active, the instruction that it waits at.
    rejoins: [usize; 16],
    /// The lanes whose results nobody sees, which may therefore branch on poison.
    helpers: u32,
    notifications: u32,
}

impl Thread {
    /// A thread at its first instruction, all of whose registers are poison.
    pub fn new(device: Device, lanes: u16, helpers: u16) -> Thread {
        let mut registers = Registers::new();
        // Only on Gen9 does the dispatch mask differ from the vector mask.
        let dispatch_mask = match device {
            Device::Gen75 => lanes,
            Device::Gen9 => lanes & !helpers,
        };
        for (dword, bits) in [0, 0, dispatch_mask, lanes].into_iter().enumerate() {
            registers.set_dword(registers::STATE + 4 * dword, Word::new(bits.into()));
        }
        registers.set_dword(registers::CONTROL, Word::new(0));
        Thread {
            device,
            registers,
            next: 0,
            dispatched: lanes.into(),
            active: lanes.into(),
            rejoins: [0; 16],
            helpers: helpers.into(),
            notifications: 0,
        }
    }

    /// Writes the payload, from the start of a register on. Past r127 it does nothing.
    pub fn load(&mut self, register: usize, words: impl IntoIterator<Item = Word>) {
        let addresses =
            (register.min(REGISTERS) * REGISTER_BYTES..REGISTERS * REGISTER_BYTES).step_by(4);
        for (address, word) in addresses.zip(words) {
            self.registers.set_dword(address, word);
        }
    }

    /// The dwords of a general register.
    pub fn register(&self, register: u8) -> [Word; 8] {
        let first = usize::from(register) % REGISTERS * REGISTER_BYTES;
        std::array::from_fn(|dword| self.registers.dword(first + 4 * dword))
    }

    /// Lets it pass one `wait`.
    pub fn notify(&mut self) {
        self.notifications += 1;
    }

    /// Runs until it ends or waits. Each instruction takes one from `budget`.
    pub fn run(
        &mut self,
        kernel: &Kernel,
        functions: &mut dyn SharedFunctions,
        budget: &mut u64,
    ) -> Result<Status, Fault> {
        let mut lanes = alu::Lanes::default();
        loop {
            let instruction = kernel.instructions.get(self.next).ok_or_else(|| Fault {
                offset: kernel.instructions.last().map_or(0, |last| last.offset),
                instruction: kernel.instructions.last().map(Instruction::to_string),
                reason: "the thread runs past the kernel's end".into(),
            })?;
            let endless = || {
                Fault::new(
                    instruction,
                    "the kernel has run too long, and seems to be endless",
                )
            };
            *budget = budget.checked_sub(1).ok_or_else(endless)?;
            let status = self.step(kernel, instruction, functions, &mut lanes);
            if let Some(status) = status.map_err(|reason| Fault::new(instruction, reason))? {
                return Ok(status);
            }
        }
    }

    fn step(
        &mut self,
        kernel: &Kernel,
        instruction: &Instruction,
        functions: &mut dyn SharedFunctions,
        lanes: &mut alu::Lanes,
    ) -> Outcome<Option<Status>> {
        self.active |= self.waiting_at(self.next);
        if instruction.opcode == Opcode::Wait {
            let Some(left) = self.notifications.checked_sub(1) else {
                return Ok(Some(Status::Waiting));
            };
            self.notifications = left;
        }
        self.next += 1;
        match instruction.detail {
            Detail::Jump(jump) => self.jump(kernel, instruction, jump)?,
            Detail::Send(send) => {
                self.send(instruction, send, functions)?;
                return Ok(send.ends_thread.then_some(Status::Ended));
            }
            _ if matches!(instruction.opcode, Opcode::Nop | Opcode::Wait) => {}
            _ => self.compute(instruction, lanes)?,
        }
        Ok(None)
    }

    /// The instruction's own lanes that the execution mask lets run.
    fn enabled(&self, instruction: &Instruction) -> u32 {
        let all = u32::MAX >> (MAX_LANES - instruction.lanes);
        match instruction.ignores_mask {
            true => all,
            false => self.active >> instruction.first_lane & all,
        }
    }
}

/// The numbers of the bits that are set.
fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}
