//! A model of the execution unit of Intel's Gen9 and Gen7.5 GPUs.
//!
//! [`decode`] turns bytes into [`isa`] instructions, [`Kernel::new`] also checks them against the
//! manuals' restrictions, and a [`Thread`] runs them. Everything outside the execution unit is
//! reached by a [`Message`], which the caller serves.
//!
//! This crate is the judge of tepui's Intel back end, so it shares no code with it. It has been
//! compared with iga64 and with Mesa's kernels, and never with a GPU.

mod decode;
pub mod isa;
mod machine;
mod print;
mod rules;

use std::fmt;

pub use decode::decode;
pub use isa::Device;
use isa::Instruction;
pub use machine::{
    Message, POISON, REGISTER_BYTES, REGISTERS, SharedFunctions, Status, Thread, Word,
};

/// Why a kernel cannot be decoded, breaks a restriction, or cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// In bytes from the kernel's start.
    pub offset: usize,
    /// The instruction in assembly, if it could be decoded.
    pub instruction: Option<String>,
    pub reason: String,
}

impl Fault {
    fn new(instruction: &Instruction, reason: impl Into<String>) -> Fault {
        Fault {
            offset: instruction.offset,
            instruction: Some(instruction.to_string()),
            reason: reason.into(),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at byte {}", self.offset)?;
        if let Some(instruction) = &self.instruction {
            write!(f, ", `{instruction}`")?;
        }
        write!(f, ": {}", self.reason)
    }
}

impl std::error::Error for Fault {}

/// Instructions that obey the restrictions of their device.
#[derive(Clone, Debug)]
pub struct Kernel {
    device: Device,
    instructions: Vec<Instruction>,
}

impl Kernel {
    pub fn new(device: Device, code: &[u8]) -> Result<Kernel, Fault> {
        let kernel = Kernel {
            device,
            instructions: decode(device, code)?,
        };
        rules::check(&kernel)?;
        Ok(kernel)
    }

    pub fn device(&self) -> Device {
        self.device
    }

    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    /// The position of the instruction that starts at a byte.
    fn position(&self, offset: i64) -> Result<usize, &'static str> {
        let found = (self.instructions).binary_search_by_key(&offset, |it| it.offset as i64);
        found.map_err(|_| "a jump must lead to an instruction")
    }
}
