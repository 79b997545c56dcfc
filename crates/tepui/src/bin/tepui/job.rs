//! Compiles one input and writes its files.

use tepui::Compiler;

use crate::call::{Call, Input, is_standard_stream};
use crate::outcome::Outcome;
use crate::output::Files;
use crate::{Status, depfile, input, link_job};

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
        let name = input.name();
        let source = input.source(&name, &self.bytes);
        let compilation =
            (self.compiler).compile_with_includes(source, &call.options, &mut includer);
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
}
