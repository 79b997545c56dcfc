//! Compiles inputs that are not linked, and writes their files.
//!
//! Several are read, then compiled, then written. Taking turns for each file would have the
//! kernel's code and the compiler's evict each other from the processor's cache.

use std::iter::zip;
use std::ops::Range;

use tepui::{Compilation, Compiler, FileIncluder};

use crate::call::{Call, Input, is_standard_stream};
use crate::outcome::Outcome;
use crate::output::Files;
use crate::{Status, depfile, input, link_job};

/// No further input joins those that have this much text.
const BYTES_AT_ONCE: usize = 256 << 10;

/// What one thread keeps from job to job.
#[derive(Default)]
pub struct Worker {
    compiler: Compiler,
    /// The texts that wait to be compiled, one after another.
    bytes: Vec<u8>,
}

impl Worker {
    /// Gives an outcome for each job.
    pub fn run(&mut self, call: &Call, jobs: &[&[Input]]) -> Vec<Outcome> {
        let mut outcomes = Vec::with_capacity(jobs.len());
        let mut waiting = Vec::with_capacity(jobs.len());
        for &inputs in jobs {
            let (input, start) = (&inputs[0], self.bytes.len());
            if call.link || input.is_shader_test() {
                outcomes.extend(self.compile(call, waiting.drain(..)));
                outcomes.push(link_job::run(&mut self.compiler, call, inputs));
            } else if let Err(error) = input::read(&input.path, &mut self.bytes) {
                outcomes.extend(self.compile(call, waiting.drain(..)));
                let mut outcome = Outcome::new(call);
                outcome.fail(Status::WrongCall, input::cannot_read(&input.path, &error));
                outcomes.push(outcome);
            } else {
                waiting.push((input, start..self.bytes.len()));
                if self.bytes.len() >= BYTES_AT_ONCE {
                    outcomes.extend(self.compile(call, waiting.drain(..)));
                }
            }
        }
        outcomes.extend(self.compile(call, waiting.drain(..)));
        outcomes
    }

    /// Compiles and writes inputs whose texts lie in these ranges, and then forgets all texts.
    fn compile<'a>(
        &mut self,
        call: &Call,
        waiting: impl Iterator<Item = (&'a Input, Range<usize>)>,
    ) -> Vec<Outcome> {
        let texts: Vec<_> = waiting
            .map(|(input, range)| (input, input.name(), &self.bytes[range]))
            .collect();
        let mut shaders: Vec<_> = (texts.iter())
            .map(|&(input, ref name, bytes)| {
                let includer = input::includer(call, std::slice::from_ref(input));
                (input.source(name, bytes), includer)
            })
            .collect();
        let compilations = self.compiler.compile_each(&mut shaders, &call.options);
        let outcomes = zip(zip(&texts, &shaders), compilations)
            .map(|(((input, ..), (_, includer)), compiled)| write(call, input, compiled, includer))
            .collect();
        self.bytes.clear();
        outcomes
    }
}

fn write(call: &Call, input: &Input, compilation: Compilation, includer: &FileIncluder) -> Outcome {
    let mut outcome = Outcome::new(call);
    outcome.add_diagnostics(&compilation.diagnostics);
    outcome.add_trace(input, &compilation.trace);

    let mut files = Files::default();
    // A build needs the rule even after an error, to know when to try again.
    if let Some(path) = call.depfile_of(input)
        && (compilation.output.is_some() || !call.dependencies.only)
    {
        let includes = compilation.includes.iter().map(|name| includer.path(name));
        let rule = depfile::rule(
            &call.rule_target_of(input),
            Some(input.path.as_path()).filter(|path| !is_standard_stream(path)),
            &includes.collect::<Vec<_>>(),
            call.dependencies.phony_rules,
        );
        files.try_add(path, rule);
    }
    if let (Some(path), Some(json)) = (call.side_car_of(input), compilation.side_car()) {
        files.add(path, json.into_bytes());
    }
    files.add_reflection(call, compilation.reflection.as_ref());
    if let Some(bytes) = compilation.output.and_then(|output| call.bytes_of(output))
        && let Some(path) = call.output_of(input)
    {
        files.add(path, bytes);
    }
    files.write(&call.interrupts, &mut outcome);
    outcome
}
