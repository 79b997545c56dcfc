//! Compiles one input and writes its files.

use tepui::{Compilation, Compiler, Diagnostic, FileIncluder, Severity, Source};

use crate::call::{Call, Input, is_standard_stream};
use crate::input;
use crate::messages::MessageFormat;
use crate::output::Files;
use crate::{Status, depfile, eprint, link_job, print};

/// What a job leaves to be printed, which must wait for the jobs before it.
#[derive(Default)]
pub struct Outcome {
    pub status: Status,
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub warnings: usize,
    pub errors: usize,
    messages: MessageFormat,
}

impl Outcome {
    pub fn new(call: &Call) -> Outcome {
        Outcome {
            messages: call.messages,
            ..Outcome::default()
        }
    }

    pub fn note(&mut self, text: &str) {
        self.stderr.push_str(&self.messages.note(text));
    }

    pub fn add_trace(&mut self, input: &Input, trace: &str) {
        if !trace.is_empty() {
            self.note(&format!("; {}\n{trace}", input.name()));
        }
    }

    /// Prints what the job said, and gives its status.
    pub fn print(&self) -> Status {
        eprint(&self.stderr);
        self.status.max(print(&self.stdout))
    }

    pub fn fail(&mut self, status: Status, message: String) {
        self.stderr.push_str(&self.messages.error(&message));
        self.status = self.status.max(status);
    }

    pub fn add_diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            self.stderr.push_str(&self.messages.diagnostic(diagnostic));
            if diagnostic.severity == Severity::Warning {
                self.warnings += 1;
            } else {
                self.errors += 1;
                self.status = self.status.max(Status::Failure);
            }
        }
    }
}

/// What one thread keeps from job to job.
#[derive(Default)]
pub struct Worker {
    compiler: Compiler,
    bytes: Vec<u8>,
}

impl Worker {
    pub fn run(&mut self, call: &Call, inputs: &[Input]) -> Outcome {
        let input = &inputs[0];
        if call.link || input.is_shader_test() {
            return link_job::run(&mut self.compiler, call, inputs);
        }
        let mut outcome = Outcome::new(call);
        if let Err(error) = input::read(&input.path, &mut self.bytes) {
            outcome.fail(Status::WrongCall, input::cannot_read(&input.path, &error));
            return outcome;
        }
        let mut includer = input::includer(call, inputs);
        let compilation = self.compile(call, input, &mut includer);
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

    fn compile(&mut self, call: &Call, input: &Input, includer: &mut FileIncluder) -> Compilation {
        let name = input.name();
        let mut source = Source::new(&name, &self.bytes);
        source.stage = input.stage;
        self.compiler
            .compile_with_includes(source, &call.options, includer)
    }
}
