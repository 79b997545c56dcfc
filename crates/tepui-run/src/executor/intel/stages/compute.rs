//! The threads of a workgroup. Each runs until it ends or comes to a barrier.

use std::mem::swap;

use tepui_eu::{Device, Message, Status, Thread, Word};

use super::{Dispatcher, FixedFunction, first_lanes, pad, thread_header};
use crate::executor::intel::side_car::{PerThread, State};
use crate::executor::intel::units::SHARED_MEMORY_INDEX;
use crate::executor::intel::{Outcome, require};
use crate::executor::{Batch, grid_position};

const GATEWAY: u8 = 3;
const THREAD_SPAWNER: u8 = 7;
const BARRIER: usize = 4;
/// In r0.2, from where a barrier message must copy it.
const BARRIER_ID: u32 = 0x0600_0000;

/// A thread, and what the GPU keeps for it.
struct Member<'a> {
    state: &'a State,
    has_signalled: bool,
    has_ended: bool,
    scratch: Vec<Word>,
}

impl Dispatcher<'_> {
    pub(super) fn run_workgroup(&mut self, batch: &Batch, pushed: &[Word]) -> Outcome {
        let mut threads = self.spawn(batch, pushed)?;
        let member = |_| Member {
            state: self.units.state,
            has_signalled: false,
            has_ended: false,
            scratch: Vec::new(),
        };
        let mut members: Vec<Member> = (0..threads.len()).map(member).collect();
        loop {
            for (thread, member) in threads.iter_mut().zip(&mut members) {
                swap(&mut self.units.scratch, &mut member.scratch);
                member.has_ended = self.resume(thread, member)? == Status::Ended;
                swap(&mut self.units.scratch, &mut member.scratch);
            }
            if members.iter().all(|it| it.has_ended) {
                return Ok(());
            }
            require(
                members.iter().all(|it| it.has_signalled && !it.has_ended),
                "a thread waits for a barrier that not all threads come to",
            )?;
            members.iter_mut().for_each(|it| it.has_signalled = false);
            threads.iter_mut().for_each(Thread::notify);
        }
    }

    fn spawn(&self, batch: &Batch, pushed: &[Word]) -> Outcome<Vec<Thread>> {
        let (state, lanes) = (self.units.state, batch.lanes.len());
        let invocations = state
            .compute
            .local_size
            .into_iter()
            .fold(1, usize::saturating_mul);
        require(
            invocations == lanes && state.compute.threads == lanes.div_ceil(state.width),
            "the side-car's `local_size` or `threads` does not fit the workgroup",
        )?;
        let mut header = thread_header();
        header[0] = Word::new(SHARED_MEMORY_INDEX << 24);
        header[2] = Word::new(BARRIER_ID);
        [header[1], header[6], header[7]] = batch.workgroup.id.map(Word::new);
        let thread = |index: usize| {
            let dispatched = first_lanes(state.width.min(lanes - index * state.width));
            self.thread(
                [dispatched, 0],
                &header,
                &[pushed, &per_thread(state, index)],
            )
        };
        (0..state.compute.threads).map(thread).collect()
    }
}

fn per_thread(state: &State, thread: usize) -> Vec<Word> {
    let size = state.compute.local_size.map(|length| length as u32);
    let indices = (thread * state.width..(thread + 1) * state.width).map(|index| index as u32);
    let mut words = Vec::new();
    for &item in &state.push.per_thread {
        match item {
            PerThread::ThreadIndex => words.push(Word::new(thread as u32)),
            PerThread::Local(axis) => words.extend(
                indices
                    .clone()
                    .map(|it| Word::new(grid_position(it, size)[axis])),
            ),
            PerThread::LocalIndex => words.extend(indices.clone().map(Word::new)),
        }
        pad(&mut words);
    }
    words
}

impl FixedFunction for Member<'_> {
    fn serve(&mut self, message: &mut Message) -> Option<Outcome> {
        match message.function {
            GATEWAY if !message.ends_thread => Some(self.signal(message)),
            THREAD_SPAWNER => Some(require(
                message.ends_thread
                    && message.length == 1
                    && message.field(0, 0) == 0
                    && message.word(0, 5) == thread_header()[5],
                "a message to the thread spawner must end the thread, and be a copy of r0",
            )),
            _ => None,
        }
    }
}

impl Member<'_> {
    fn signal(&mut self, message: &Message) -> Outcome {
        require(
            message.field(2, 0) == BARRIER,
            "of the gateway's messages only the barrier is supported",
        )?;
        require(
            self.state.compute.uses_barrier,
            "the side-car does not say `uses_barrier`",
        )?;
        let id_bits = match self.state.device {
            Device::Gen75 => 0x0F00_0000,
            Device::Gen9 => 0x8F00_0000,
        };
        let id = message.word(0, 2).defined().map(|bits| bits & id_bits);
        require(
            message.length == 1 && message.reply_length == 0 && id == Some(BARRIER_ID),
            "a barrier message must be one register, with the barrier's number from r0.2",
        )?;
        require(
            !self.has_signalled,
            "a thread must wait for a barrier before it signals the next",
        )?;
        self.has_signalled = true;
        Ok(())
    }
}
