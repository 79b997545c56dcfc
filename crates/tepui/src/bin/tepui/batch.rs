//! Runs the jobs of a call, and prints what they say in the order of the inputs.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::call::Call;
use crate::job::{Outcome, Worker};
use crate::{Status, eprint, print};

/// As much as the main thread usually has, so that no result depends on which one runs a job.
const STACK_BYTES: usize = 8 << 20;

pub fn run(call: &Call) -> Status {
    let next_input = AtomicUsize::new(0);
    let report = Mutex::new(Report::default());
    let lock = || report.lock().unwrap_or_else(PoisonError::into_inner);
    let work = || {
        let mut worker = Worker::default();
        loop {
            let index = next_input.fetch_add(1, Ordering::Relaxed);
            let Some(inputs) = call.jobs().nth(index) else {
                return;
            };
            let outcome = worker.run(call, inputs);
            lock().add(index, outcome);
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread_count(call) {
            // If a thread cannot start, the others do its share.
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let _ = builder.spawn_scoped(scope, work);
        }
        work();
    });
    lock().finish()
}

fn thread_count(call: &Call) -> usize {
    if call.jobs().len() == 1 {
        return 1;
    }
    let wanted = call
        .threads
        .or_else(|| thread::available_parallelism().ok());
    wanted.map_or(1, NonZeroUsize::get).min(call.jobs().len())
}

#[derive(Default)]
struct Report {
    /// The index of the next input to print for.
    next: usize,
    /// Outcomes that came before their turn.
    waiting: BTreeMap<usize, Outcome>,
    status: Status,
    warnings: usize,
    errors: usize,
}

impl Report {
    fn add(&mut self, index: usize, outcome: Outcome) {
        self.waiting.insert(index, outcome);
        while let Some(outcome) = self.waiting.remove(&self.next) {
            self.next += 1;
            eprint(&outcome.stderr);
            self.status = self.status.max(outcome.status).max(print(&outcome.stdout));
            self.warnings += outcome.warnings;
            self.errors += outcome.errors;
        }
    }

    /// Prints a line such as `2 warnings and 1 error generated.`
    fn finish(&self) -> Status {
        let counts = [(self.warnings, "warning"), (self.errors, "error")];
        let parts: Vec<String> = (counts.into_iter())
            .filter(|&(count, _)| count > 0)
            .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
            .collect();
        if !parts.is_empty() {
            eprint(&format!("{} generated.\n", parts.join(" and ")));
        }
        self.status
    }
}
