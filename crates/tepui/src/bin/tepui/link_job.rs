//! Links the inputs of one program, and writes a file for each stage.

use std::io;
use std::path::{Path, PathBuf};

use tepui::{Compiler, Emit, FileIncluder, Kernel, Output, Program, Source, Stage};

use crate::call::{Call, Input, is_same_file, is_standard_stream};
use crate::outcome::Outcome;
use crate::output::Files;
use crate::{Status, depfile, input};

pub fn run(compiler: &mut Compiler, call: &Call, inputs: &[Input]) -> Outcome {
    let mut outcome = Outcome::new(call);
    let mut texts = vec![Vec::new(); inputs.len()];
    for (input, bytes) in inputs.iter().zip(&mut texts) {
        if let Err(error) = input::read(&input.path, bytes) {
            outcome.fail(Status::WrongCall, input::cannot_read(&input.path, &error));
            return outcome;
        }
    }
    let names: Vec<_> = inputs.iter().map(Input::name).collect();
    let sources: Vec<Source> = (inputs.iter().zip(&names).zip(&texts))
        .map(|((input, name), bytes)| input.source(name, bytes))
        .collect();
    let mut includer = input::includer(call, inputs);
    let program = compiler.link_with_includes(&sources, &call.options, &mut includer);
    outcome.add_diagnostics(&program.diagnostics);
    if call.verbose {
        outcome.note(&program.varyings);
    }
    outcome.add_trace(&inputs[0], &program.trace);

    let mut files = Files::default();
    if let Some(path) = call.depfile_of(&inputs[0]) {
        files.try_add(path, make_rule(call, inputs, &program, &includer));
    }
    match (call.output_of(&inputs[0]), &sources[..]) {
        (None, _) => {}
        (Some(path), [test]) if test.is_shader_test() && call.options.emit == Emit::Glsl => {
            if let Some(bytes) = program.to_shader_test(test.bytes) {
                files.add(path, bytes);
            }
        }
        (Some(folder), _) => {
            if let (Some(path), Some(json)) = (call.side_car_of(&inputs[0]), program.side_car()) {
                files.add(path, json.into_bytes());
            }
            files.add_reflection(call, program.reflection.as_ref());
            if let Some(stages) = program.stages {
                add_stages(stages, call, folder, &mut files, &mut outcome);
            }
        }
    }
    // The names in the folder are not known until the stages are.
    let is_input = |path: &&Path| inputs.iter().any(|input| is_same_file(path, &input.path));
    if let Some(path) = files.paths().find(is_input) {
        let message = format!("`{}` would be both an input and an output", path.display());
        outcome.fail(Status::WrongCall, message);
        return outcome;
    }
    files.write(&call.interrupts, &mut outcome);
    outcome
}

fn make_rule(
    call: &Call,
    inputs: &[Input],
    program: &Program,
    includer: &FileIncluder,
) -> io::Result<Vec<u8>> {
    let paths = inputs.iter().map(|input| input.path.as_path());
    let mut paths = paths.filter(|path| !is_standard_stream(path));
    let first = paths.next();
    let includes = program.includes.iter().map(|name| includer.path(name));
    let others: Vec<&Path> = paths.chain(includes).collect();
    let target = call.rule_target_of(&inputs[0]);
    depfile::rule(&target, first, &others, call.dependencies.phony_rules)
}

fn add_stages(
    stages: Vec<(Stage, Output)>,
    call: &Call,
    destination: PathBuf,
    files: &mut Files,
    outcome: &mut Outcome,
) {
    let is_file = call.names_by_stage && call.output.is_some();
    let is_folder = !is_file && !is_standard_stream(&destination);
    for (stage, output) in stages {
        let path = match is_folder {
            true => destination.join(format!("{}.{}", stage.extension(), call.suffix())),
            false => destination.clone(),
        };
        match output {
            Output::Intel(kernels) if kernels.is_empty() => {
                let stage = stage.extension();
                outcome.note(&format!(
                    "note: the `{stage}` stage is linked, but on this device it is not written\n"
                ));
            }
            Output::Intel(kernels) => {
                for kernel in kernels {
                    add_kernel(kernel, call, stage, &path, files);
                }
            }
            _ => {
                if let Some(bytes) = call.bytes_of(output) {
                    files.add(path, bytes);
                }
            }
        }
    }
    files.folder = is_folder.then_some(destination);
}

/// Each width has files of its own, named after the stage's `path`. Printed listings get a title.
fn add_kernel(kernel: Kernel, call: &Call, stage: Stage, path: &Path, files: &mut Files) {
    if is_standard_stream(path) {
        let title = format!("// {}.simd{}\n", stage.extension(), kernel.width);
        return files.add(path.to_owned(), [title.into_bytes(), kernel.bytes].concat());
    }
    let named = |suffix: &str| path.with_extension(format!("simd{}.{suffix}", kernel.width));
    files.add(named(call.suffix()), kernel.bytes);
    if call.options.emit == Emit::Intel {
        files.add(named("json"), kernel.side_car.into_bytes());
    }
}
