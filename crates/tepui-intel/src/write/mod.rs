//! What is made of finished code: its bytes, a listing, and its statistics.

mod encode;
mod jumps;
mod listing;
mod statistics;

use crate::code::{Inst, Lanes};
pub use encode::encode;
pub use listing::listing;
pub use statistics::{Statistics, statistics};

const INSTRUCTION_BYTES: usize = 16;

/// The descriptor of a `send`, but for what a register adds to it.
pub fn descriptor(inst: &Inst, width: u8) -> u32 {
    let lanes = if inst.lanes == Lanes::Enabled {
        width
    } else {
        8
    };
    let message = inst.message.as_ref();
    let own = message.map_or(0, |message| {
        message.descriptor(lanes, inst.lanes == Lanes::Half(1))
    });
    own + inst.sources[0].bits().unwrap_or(0)
}
