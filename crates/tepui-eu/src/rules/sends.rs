//! Which registers a message may use. What it may say is for its shared function to check.

use std::ops::Range;

use super::{Verdict, overlap, require};
use crate::REGISTERS;
use crate::isa::{Descriptor, Device, Instruction, Lengths, Operand, Place, Send};

/// Another thread may be given the lower registers while the last message is still being read.
const FIRST_FOR_LAST_MESSAGE: usize = 112;
const MAX_MESSAGE: usize = 15;

pub(super) fn check(device: Device, instruction: &Instruction, send: Send) -> Verdict {
    require(!instruction.saturates, "a send cannot saturate")?;
    match (send.descriptor, send.extended) {
        (Descriptor::Immediate(descriptor), Descriptor::Immediate(extended)) => check_lengths(
            device,
            instruction,
            send,
            Lengths::new(descriptor, extended),
        ),
        // The lengths are known only when it runs.
        _ => Ok(()),
    }
}

fn range(operand: Option<&Operand>, length: usize) -> Result<Range<usize>, &'static str> {
    match operand.map(|it| it.place) {
        _ if length == 0 => Ok(0..0),
        Some(Place::General(number, 0)) => {
            let range = usize::from(number)..usize::from(number) + length;
            require(
                range.end <= REGISTERS,
                "a message or its reply must not go past r127",
            )?;
            Ok(range)
        }
        _ => Err("a message and its reply must be whole general registers"),
    }
}

pub(crate) fn check_lengths(
    device: Device,
    instruction: &Instruction,
    send: Send,
    lengths: Lengths,
) -> Verdict {
    let [first, second] = lengths.sources;
    require(
        first > 0 && first + second <= MAX_MESSAGE,
        "a message must have 1 to 15 registers",
    )?;
    let first = range(instruction.sources.first(), first)?;
    let second = range(instruction.sources.get(1), second)?;
    let reply = range(Some(&instruction.destination), lengths.reply)?;
    require(
        !overlap(&first, &second),
        "the two ranges of a split send must not overlap",
    )?;
    require(
        device != Device::Gen9 || reply.end < REGISTERS || !overlap(&reply, &first),
        "on Gen9 a reply that overlaps its message must not include r127",
    )?;
    if send.ends_thread {
        require(
            reply.is_empty(),
            "the last message of a thread must have no reply",
        )?;
        require(
            first
                .chain(second)
                .all(|number| number >= FIRST_FOR_LAST_MESSAGE),
            "the last message of a thread must lie in r112 to r127",
        )?;
    }
    Ok(())
}
