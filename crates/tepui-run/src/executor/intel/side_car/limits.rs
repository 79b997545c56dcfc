//! Refuses state that the hardware cannot be given.

use tepui_eu::REGISTER_BYTES;
use tepui_ir::Stage;

use super::State;
use crate::executor::intel::{Outcome, require};

const MAX_PUSHED_REGISTERS: usize = 64;
const MAX_SCRATCH_BYTES: usize = 2 << 20;
const MAX_SHARED_BYTES: usize = 64 << 10;
const MAX_SURFACES: usize = 252;
const MAX_THREADS: usize = 1 << 10;

impl State {
    pub(super) fn check_limits(&self) -> Outcome {
        let (push, is_compute) = (&self.push, self.stage == Stage::Compute);
        require(
            self.width == 8 || self.width == 16 && self.stage != Stage::Vertex,
            "the stage cannot have that width",
        )?;
        require(
            self.scratch_bytes <= MAX_SCRATCH_BYTES,
            "the scratch space is over 2 MB",
        )?;
        require(
            self.compute.shared_bytes <= MAX_SHARED_BYTES,
            "the shared memory is over 64 KB",
        )?;
        require(
            self.compute.threads <= MAX_THREADS,
            "there are too many threads",
        )?;
        require(
            self.surfaces.len() <= MAX_SURFACES,
            "there are more than 252 surfaces",
        )?;
        require(
            push.ranges.len() <= if is_compute { 0 } else { 3 },
            "too many ranges are pushed",
        )?;
        require(
            is_compute || push.per_thread.is_empty(),
            "only a compute kernel has `per_thread`",
        )?;
        require(
            (push.ranges.iter()).all(|[_, offset, size]| (offset | size) % REGISTER_BYTES == 0),
            "a pushed range must be whole registers",
        )?;
        let in_ranges: usize = push
            .ranges
            .iter()
            .map(|range| range[2] / REGISTER_BYTES)
            .sum();
        require(
            push.words.len().div_ceil(8) + in_ranges <= MAX_PUSHED_REGISTERS,
            "more than 64 registers are pushed",
        )
    }
}
