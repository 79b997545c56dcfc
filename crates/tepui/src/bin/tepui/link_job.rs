//! Links the inputs of one program, and writes a file for each stage.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use tepui::{Compiler, Emit, Kernel, Output, Program, Source, Stage};

use crate::call::{Call, Input, is_standard_stream};
use crate::input;
use crate::job::Outcome;
use crate::{Status, depfile};

pub fn run(compiler: &mut Compiler, call: &Call, inputs: &[Input]) -> Outcome {
    let mut outcome = Outcome::new(call);
    let mut includer = input::includer(call, inputs);
    let mut files: Vec<(Cow<str>, Vec<u8>)> = Vec::new();
    for input in inputs {
        let mut bytes = Vec::new();
        if let Err(error) = input::read(&input.path, &mut bytes) {
            outcome.fail(Status::WrongCall, input::cannot_read(&input.path, &error));
            return outcome;
        }
        files.push((input.name(), bytes));
    }
    let mut sources: Vec<Source> = files
        .iter()
        .map(|(name, bytes)| Source::new(name, bytes))
        .collect();
    for (source, input) in sources.iter_mut().zip(inputs) {
        source.stage = input.stage;
    }
    let program = compiler.link_with_includes(&sources, &call.options, &mut includer);
    outcome.add_diagnostics(&program.diagnostics);
    if call.verbose {
        outcome.note(&program.varyings);
    }
    outcome.add_trace(&inputs[0], &program.trace);

    if let Some(path) = call.depfile_of(&inputs[0]) {
        let mut read = inputs
            .iter()
            .map(|input| input.path.as_path())
            .filter(|path| !is_standard_stream(path));
        let first = read.next();
        let others: Vec<&Path> = read
            .chain(program.includes.iter().map(|name| includer.path(name)))
            .collect();
        let target = call.rule_target_of(&inputs[0]);
        outcome.write(
            &path,
            depfile::rule(&target, first, &others, call.dependencies.phony_rules),
        );
    }
    let Some(output) = call.output_of(&inputs[0]) else {
        return outcome;
    };
    match sources[..] {
        [test] if test.is_shader_test() && call.options.emit == Emit::Glsl => {
            if let Some(bytes) = program.to_shader_test(test.bytes) {
                outcome.write(&output, Ok(bytes));
            }
        }
        _ => {
            let side_car = call
                .side_car_of(&inputs[0])
                .zip(program.side_car().map(String::into_bytes));
            write_stages(program, side_car, call, &output, &mut outcome);
        }
    }
    outcome
}

fn write_stages(
    program: Program,
    side_car: Option<(PathBuf, Vec<u8>)>,
    call: &Call,
    folder: &Path,
    outcome: &mut Outcome,
) {
    let mut files = Vec::from_iter(side_car);
    let is_file = call.names_by_stage && call.output.is_some();
    let is_folder = !is_file && !is_standard_stream(folder);
    for (stage, output) in program.stages.into_iter().flatten() {
        let path = match is_folder {
            true => folder.join(format!("{}.{}", stage.extension(), call.suffix())),
            false => folder.to_owned(),
        };
        match output {
            Output::Intel(kernels) if kernels.is_empty() => {
                let stage = stage.extension();
                outcome.note(&format!(
                    "note: the `{stage}` stage is linked, but on this device it is not written\n"
                ));
            }
            Output::Intel(kernels) => files.extend(
                kernels
                    .into_iter()
                    .flat_map(|kernel| kernel_files(kernel, call, stage, &path)),
            ),
            _ => files.extend(call.bytes_of(output).map(|bytes| (path, bytes))),
        }
    }
    let is_input = |path: &Path| {
        let real = path.canonicalize().ok();
        real.is_some()
            && call
                .inputs
                .iter()
                .any(|input| input.path.canonicalize().ok() == real)
    };
    if let Some((path, _)) = files.iter().find(|(path, _)| is_input(path)) {
        let message = format!("`{}` would be both an input and an output", path.display());
        return outcome.fail(Status::WrongCall, message);
    }
    if !files.is_empty()
        && is_folder
        && let Err(error) = fs::create_dir_all(folder)
    {
        let message = format!("cannot make the folder `{}`: {error}", folder.display());
        return outcome.fail(Status::Failure, message);
    }
    for (path, bytes) in files {
        outcome.write(&path, Ok(bytes));
    }
    outcome.write_reflection(call, program.reflection.as_ref());
}

/// Each width has files of its own, named after the stage's `path`. Printed listings get a title.
fn kernel_files(kernel: Kernel, call: &Call, stage: Stage, path: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    if is_standard_stream(path) {
        let title = format!("// {}.simd{}\n", stage.extension(), kernel.width);
        return vec![(path.to_owned(), [title.into_bytes(), kernel.bytes].concat())];
    }
    let named = |suffix: &str| path.with_extension(format!("simd{}.{suffix}", kernel.width));
    let mut files = vec![(named(call.suffix()), kernel.bytes)];
    if call.options.emit == Emit::Intel {
        files.push((named("json"), kernel.side_car.into_bytes()));
    }
    files
}
