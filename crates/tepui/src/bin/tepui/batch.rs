//! Runs jobs on several threads, and prints what they say in the order of the inputs.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::call::{Call, Input};
use crate::job::Worker;
use crate::messages::MessageFormat;
use crate::outcome::Outcome;
use crate::{Status, eprint};

/// As much as the main thread usually has, so that no result depends on which one runs a job.
const STACK_BYTES: usize = 8 << 20;

/// More would save no more time, and take more memory.
const JOBS_AT_ONCE: usize = 16;

pub fn run(call: &Call) -> Status {
    let jobs: Vec<&[Input]> = call.jobs().collect();
    let (mut status, mut warnings, mut errors) = (Status::Success, 0, 0);
    let compile = |worker: &mut Worker, jobs: &[&[Input]]| worker.run(call, jobs);
    in_order(&jobs, call.threads, JOBS_AT_ONCE, compile, |outcome| {
        status = status.max(outcome.print());
        warnings += outcome.warnings;
        errors += outcome.errors;
    });
    if call.messages == MessageFormat::Human {
        print_totals(warnings, errors);
    }
    status
}

/// Runs the jobs, up to `at_once` neighbours at a time with the state of some thread, and hands on
/// the outcomes in the jobs' order.
pub fn in_order<Job: Sync, State: Default>(
    jobs: &[Job],
    threads: Option<NonZeroUsize>,
    at_once: usize,
    run: impl Fn(&mut State, &[Job]) -> Vec<Outcome> + Sync,
    receive: impl FnMut(Outcome) + Send,
) {
    let next_job = AtomicUsize::new(0);
    let queue = Mutex::new(Queue {
        next: 0,
        waiting: BTreeMap::new(),
        receive,
    });
    let threads = thread_count(jobs.len(), threads);
    // Shares shrink towards the end, so that the threads finish together.
    let end_of_share = |start: usize| match threads {
        1 => jobs.len().min(start + at_once),
        _ => start + ((jobs.len() - start) / (2 * threads)).clamp(1, at_once),
    };
    let take_share = |start| (start < jobs.len()).then(|| end_of_share(start));
    let work = || {
        let mut state = State::default();
        while let Ok(start) = next_job.fetch_update(Relaxed, Relaxed, take_share) {
            let outcomes = run(&mut state, &jobs[start..end_of_share(start)]);
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            for (index, outcome) in (start..).zip(outcomes) {
                queue.add(index, outcome);
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If a thread cannot start, the others do its share.
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let _ = builder.spawn_scoped(scope, work);
        }
        work();
    });
}

fn thread_count(jobs: usize, wanted: Option<NonZeroUsize>) -> usize {
    if jobs == 1 {
        return 1;
    }
    let wanted = wanted.or_else(|| thread::available_parallelism().ok());
    wanted.map_or(1, NonZeroUsize::get).min(jobs)
}

struct Queue<Receiver> {
    /// The index of the next job to hand on.
    next: usize,
    /// Outcomes that came before their turn.
    waiting: BTreeMap<usize, Outcome>,
    receive: Receiver,
}

impl<Receiver: FnMut(Outcome)> Queue<Receiver> {
    fn add(&mut self, index: usize, outcome: Outcome) {
        self.waiting.insert(index, outcome);
        while let Some(outcome) = self.waiting.remove(&self.next) {
            self.next += 1;
            (self.receive)(outcome);
        }
    }
}

/// Prints a line such as `2 warnings and 1 error generated.`
fn print_totals(warnings: usize, errors: usize) {
    let counts = [(warnings, "warning"), (errors, "error")];
    let parts: Vec<String> = (counts.into_iter())
        .filter(|&(count, _)| count > 0)
        .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
        .collect();
    if !parts.is_empty() {
        eprint(&format!("{} generated.\n", parts.join(" and ")));
    }
}
