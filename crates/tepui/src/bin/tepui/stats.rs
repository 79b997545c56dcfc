//! `tepui stats`: compiles every shader under some paths, and prints CSV with a row for each stage.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use tepui::{Compiler, OptionError, Options, Stage, Statistics};
use walkdir::WalkDir;

use crate::arguments::{Request, parse_flags};
use crate::batch;
use crate::call::{Call, Input};
use crate::input;
use crate::outcome::Outcome;
use crate::report::KEY_COLUMNS;
use crate::{Status, command_error, eprint, print};

pub struct Survey {
    /// Its inputs may be folders.
    call: Call,
    columns: &'static [&'static str],
}

/// Reads what follows `stats`: the flags of a compilation that writes no file.
pub fn parse(arguments: &[OsString]) -> Result<Request, OptionError> {
    let call = match parse_flags(arguments.to_vec())? {
        Request::Compile(call) => *call,
        other => return Ok(other),
    };
    let message = match call.options.emit.statistics() {
        None => {
            "`tepui stats` cannot measure this kind of output; try `--emit=spirv` or `--emit=glsl`"
        }
        _ if call.asks_for_files() || call.separately => {
            "`tepui stats` writes no files, and prints its CSV"
        }
        _ if call.is_traced() => "`tepui stats` takes no `--print-after` or `--time-passes`",
        _ if call.link => {
            "`tepui stats` links each `.shader_test` by itself, and takes no `--link`"
        }
        _ if call.inputs.is_empty() => "`tepui stats` needs files or folders",
        Some(columns) => return Ok(Request::Stats(Box::new(Survey { call, columns }))),
    };
    Err(OptionError::Invalid(message.into()))
}

pub fn run(survey: &Survey) -> Status {
    let inputs = match find_shaders(&survey.call.inputs) {
        Ok(inputs) => inputs,
        Err(message) => {
            eprint(&command_error(message));
            return Status::WrongCall;
        }
    };
    let mut printing = print(&csv_row(KEY_COLUMNS.iter().chain(survey.columns)));
    if printing != Status::Success {
        return printing;
    }
    // It draws nothing unless standard error is a terminal.
    let progress = ProgressBar::new(inputs.len() as u64);
    if let Ok(style) = ProgressStyle::with_template("{wide_bar} {pos}/{len} {eta}") {
        progress.set_style(style);
    }
    let mut failures = 0;
    let measure = |compiler: &mut Compiler, inputs: &[Input]| {
        let one = |input| measure(compiler, &survey.call, input);
        inputs.iter().map(one).collect()
    };
    batch::in_order(&inputs, survey.call.threads, 1, measure, |outcome| {
        failures += usize::from(outcome.status != Status::Success);
        progress.suspend(|| {
            eprint(&outcome.stderr);
            // After a row that is lost, later ones would hide the gap.
            if printing == Status::Success {
                printing = print(&outcome.stdout);
            }
        });
        progress.inc(1);
    });
    progress.finish_and_clear();
    if failures > 0 {
        eprint(&survey.call.messages.error(&format!(
            "{failures} of {} files failed, and have no rows",
            inputs.len()
        )));
        return Status::Failure;
    }
    printing
}

fn measure(compiler: &mut Compiler, call: &Call, input: &Input) -> Outcome {
    let mut outcome = Outcome::new(call);
    let mut bytes = Vec::new();
    if let Err(error) = input::read(&input.path, &mut bytes) {
        outcome.fail(Status::Failure, input::cannot_read(&input.path, &error));
        return outcome;
    }
    let name = input.name();
    let source = input.source(&name, &bytes);
    let mut includer = input::includer(call, std::slice::from_ref(input));
    let measurement = compiler.measure(source, &options_for(call, input), &mut includer);
    outcome.add_diagnostics(&measurement.diagnostics);
    for row in measurement.rows.iter().flatten() {
        outcome.stdout.extend(statistics_row(&name, row));
    }
    outcome
}

fn options_for(call: &Call, input: &Input) -> Options {
    let mut options = call.options.clone();
    options.target_env = call.target_env_for(std::slice::from_ref(input));
    // No count depends on which numbers these are.
    (options.auto_map_locations, options.auto_bind_uniforms) = (true, true);
    options
}

fn statistics_row(path: &str, row: &Statistics) -> Vec<u8> {
    // A spreadsheet would take these for the start of a formula, or drop them.
    let is_special =
        path.starts_with(['=', '+', '-', '@']) || path.starts_with(char::is_whitespace);
    let shader = if is_special {
        format!("./{path}")
    } else {
        path.to_owned()
    };
    let key = [
        shader,
        row.stage.extension().to_owned(),
        row.variant.to_owned(),
    ];
    csv_row(key.into_iter().chain(row.counts.iter().map(u64::to_string)))
}

fn csv_row(cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Writing one record to memory cannot fail.
    let _ = csv::Writer::from_writer(&mut bytes).write_record(cells);
    bytes
}

/// The files among `given`, and the shaders in the folders among them, each once.
fn find_shaders(given: &[Input]) -> Result<Vec<Input>, String> {
    let mut found = Vec::new();
    for input in given {
        let unreadable = |error| input::cannot_read(&input.path, &error);
        let paths = match fs::metadata(&input.path).map_err(unreadable)?.is_dir() {
            true => shaders_under(&input.path)?,
            false => vec![input.path.clone()],
        };
        if paths.is_empty() {
            return Err(format!(
                "there is no `.shader_test` or stage file under `{}`",
                input.path.display()
            ));
        }
        found.extend(paths.into_iter().map(|path| Input {
            path,
            stage: input.stage,
        }));
    }
    found.sort_by(|one, other| one.path.cmp(&other.path));
    found.dedup_by(|one, other| one.path == other.path);
    Ok(found)
}

/// Links to folders are not followed, since they may lead round in a circle.
fn shaders_under(top: &Path) -> Result<Vec<PathBuf>, String> {
    let mut shaders = Vec::new();
    for entry in WalkDir::new(top).min_depth(1) {
        let entry = entry.map_err(|error| error.to_string())?;
        let extension = entry.path().extension().and_then(|text| text.to_str());
        let is_shader = extension
            .is_some_and(|text| text == "shader_test" || Stage::from_extension(text).is_some());
        if is_shader && !entry.file_type().is_dir() {
            shaders.push(entry.into_path());
        }
    }
    Ok(shaders)
}
