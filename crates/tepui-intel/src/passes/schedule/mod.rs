//! Orders the instructions between two jumps.
//!
//! The source's order already interleaves the components of vectors, which hides the latency of
//! arithmetic. So [`for_latency`] only sends lookups early, as far as there are registers to spare.
//! Where that order needs too many, [`for_pressure`] makes a new one. Neither changes the order of
//! what reads and writes memory, so the loads of a copy are never gathered.

mod latency;
mod pressure;

use std::ops::Range;

use crate::code::{Effect, Inst};
pub use latency::for_latency;
pub use pressure::for_pressure;

/// The stretches without a jump, less the moves of an exit.
fn blocks(insts: &[Inst]) -> Vec<Range<usize>> {
    let is_fixed = |inst: &Inst| inst.op.is_control() || inst.effect == Effect::Passes;
    let mut start = 0;
    let runs = insts
        .chunk_by(|a, b| is_fixed(a) == is_fixed(b))
        .filter_map(|run| {
            start += run.len();
            (run.len() > 1 && !is_fixed(&run[0])).then_some(start - run.len()..start)
        });
    runs.collect()
}

fn is_ordered(inst: &Inst) -> bool {
    !matches!(inst.effect, Effect::Free | Effect::Pinned)
}
