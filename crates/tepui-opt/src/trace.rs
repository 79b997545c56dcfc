//! What `--print-after` and `--time-passes` collect.

use std::fmt::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Options, Pass, PassSet};

/// The record of one compilation.
#[derive(Debug)]
pub struct Trace {
    printed: PassSet,
    is_timed: bool,
    record: Mutex<Record>,
}

#[derive(Debug, Default)]
struct Record {
    text: String,
    seen: PassSet,
    /// In the order of their first ends.
    steps: Vec<Step>,
    /// The sum of the steps' times, which tells a step how long those within it took.
    total: Duration,
}

#[derive(Debug)]
struct Step {
    name: &'static str,
    runs: u32,
    time: Duration,
}

impl Trace {
    pub fn new(printed: PassSet, is_timed: bool) -> Trace {
        Trace {
            printed,
            is_timed,
            record: Mutex::default(),
        }
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The printouts, and then the table of times.
    pub fn to_text(&self) -> String {
        let record = self.record();
        let mut text = record.text.clone();
        for &pass in Pass::ALL.iter().filter(|_| self.printed != PassSet::ALL) {
            if self.printed.contains(pass) && !record.seen.contains(pass) {
                let _ = writeln!(text, "; {} did not run", pass.name());
            }
        }
        if self.is_timed {
            let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
            let total = milliseconds(record.total);
            let _ = writeln!(text, "{:>10} {:>6} {:>5}  step", "ms", "%", "runs");
            for Step { name, runs, time } in &record.steps {
                let (time, share) = (milliseconds(*time), 100.0 * milliseconds(*time) / total);
                let _ = writeln!(text, "{time:10.3} {share:6.1} {runs:5}  {name}");
            }
            let _ = writeln!(text, "{total:10.3} {:6.1} {:5}  total", 100.0, "");
        }
        text
    }
}

/// The start of a step that may be timed.
#[must_use]
pub struct Stopwatch(Option<(Instant, Duration)>);

impl Options {
    #[inline]
    pub fn start(&self) -> Stopwatch {
        let trace = self.trace.as_deref().filter(|trace| trace.is_timed);
        Stopwatch(trace.map(|trace| (Instant::now(), trace.record().total)))
    }

    /// Adds the time since the start to a step's, less that of the steps within it.
    #[inline]
    pub fn stop(&self, stopwatch: Stopwatch, name: &'static str) {
        if let (Some((start, total_before)), Some(trace)) = (stopwatch.0, &self.trace) {
            let mut record = trace.record();
            let time = start.elapsed().saturating_sub(record.total - total_before);
            record.add(name, time);
        }
    }

    #[inline]
    pub fn timed<T>(&self, name: &'static str, step: impl FnOnce() -> T) -> T {
        let stopwatch = self.start();
        let result = step();
        self.stop(stopwatch, name);
        result
    }

    /// Records the code after a pass, if that is asked for.
    #[inline]
    pub fn print_after(&self, pass: Pass, code: impl FnOnce() -> String) {
        if let Some(trace) = self.trace.as_deref().filter(|t| t.printed.contains(pass)) {
            let code = self.timed("printing", code);
            let mut record = trace.record();
            record.seen = record.seen.with(pass);
            let _ = writeln!(record.text, "; after {}\n{code}", pass.name());
        }
    }
}

impl Record {
    #[cold]
    fn add(&mut self, name: &'static str, time: Duration) {
        self.total += time;
        match self.steps.iter_mut().find(|step| step.name == name) {
            Some(step) => (step.runs, step.time) = (step.runs + 1, step.time + time),
            None => self.steps.push(Step {
                name,
                runs: 1,
                time,
            }),
        }
    }
}
