//! The fixed functions around each stage: they split a batch into threads, write each thread's
//! payload, and take the messages that carry its outputs.

mod compute;
mod fragment;
mod render_target;
mod vertex;

use tepui_eu::{Kernel, Message, REGISTER_BYTES, REGISTERS, SharedFunctions, Status, Thread, Word};
use tepui_ir::Stage;

use super::units::{SAMPLER_STATES, SCRATCH_SPACE, Units};
use super::{Outcome, require};
use crate::executor::Batch;

/// Runs the threads of one batch.
pub(super) struct Dispatcher<'a> {
    pub kernel: &'a Kernel,
    pub units: Units<'a>,
    /// How many more instructions may run.
    pub budget: u64,
}

/// The shared functions that only one stage has.
trait FixedFunction {
    /// `None` if the message is for another.
    fn serve(&mut self, message: &mut Message) -> Option<Outcome>;
}

struct Switchboard<'a, 'u> {
    fixed: &'a mut dyn FixedFunction,
    units: &'a mut Units<'u>,
}

impl SharedFunctions for Switchboard<'_, '_> {
    fn serve(&mut self, message: &mut Message) -> Outcome {
        self.fixed
            .serve(message)
            .unwrap_or_else(|| self.units.serve(message))
    }
}

impl Dispatcher<'_> {
    pub fn run(&mut self, batch: &mut Batch) -> Outcome {
        batch.outputs_mut().fill(0);
        self.units.workgroup_count = batch.workgroup.count;
        self.units.framebuffer_height = batch.setup.map_or(0, |setup| setup.framebuffer_height());
        let pushed = self.pushed()?;
        match self.units.state.stage {
            Stage::Vertex => self.run_vertices(batch, &pushed),
            Stage::Fragment => self.run_fragments(batch, &pushed),
            _ => self.run_workgroup(batch, &pushed),
        }
    }

    /// The push constants that all threads have, in whole registers.
    fn pushed(&self) -> Outcome<Vec<Word>> {
        let push = &self.units.state.push;
        let mut words: Vec<Word> = push
            .words
            .iter()
            .map(|&it| self.units.constant(it))
            .collect();
        pad(&mut words);
        for &[surface, offset, size] in &push.ranges {
            let memory = self.units.buffer(surface)?;
            words.extend(
                (offset..offset + size)
                    .step_by(4)
                    .map(|at| self.units.load(memory, at)),
            );
        }
        Ok(words)
    }

    /// A thread whose first registers are `fixed`, with the `rest` from the first that is pushed.
    fn thread(
        &self,
        [lanes, helpers]: [u16; 2],
        fixed: &[Word],
        rest: &[&[Word]],
    ) -> Outcome<Thread> {
        let state = self.units.state;
        let first = match state.push.first_register {
            0 => fixed.len() / 8,
            first => first,
        };
        require(
            first >= fixed.len() / 8,
            "the push constants start inside the fixed payload",
        )?;
        let size: usize = rest.iter().map(|words| 4 * words.len()).sum();
        require(
            first + size / REGISTER_BYTES <= REGISTERS,
            "the payload goes past r127",
        )?;
        let mut thread = Thread::new(state.device, lanes, helpers);
        thread.load(0, fixed.iter().copied());
        thread.load(first, rest.iter().copied().flatten().copied());
        Ok(thread)
    }

    fn resume(&mut self, thread: &mut Thread, fixed: &mut dyn FixedFunction) -> Outcome<Status> {
        let units = &mut self.units;
        let status = thread.run(
            self.kernel,
            &mut Switchboard { fixed, units },
            &mut self.budget,
        );
        status.map_err(|fault| fault.to_string())
    }

    /// Runs a thread that has no barrier to wait for.
    fn run_alone(&mut self, thread: &mut Thread, fixed: &mut dyn FixedFunction) -> Outcome {
        self.units.scratch.clear();
        require(
            self.resume(thread, fixed)? == Status::Ended,
            "a thread waits for ever",
        )
    }
}

/// What r0 holds in every stage.
fn thread_header() -> [Word; 8] {
    let mut header = [Word::new(0); 8];
    header[3] = Word::new(SAMPLER_STATES);
    header[5] = Word::new(SCRATCH_SPACE);
    header
}

/// Fills the last register with poison.
fn pad(words: &mut Vec<Word>) {
    words.resize(words.len().next_multiple_of(8), Word::UNDEFINED);
}

fn first_lanes(count: usize) -> u16 {
    ((1u32 << count) - 1) as u16
}

fn float(number: f32) -> Word {
    Word::new(number.to_bits())
}
