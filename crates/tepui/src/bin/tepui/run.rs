//! `tepui run`: executes a `.shader_test`, and ends with its verdict.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use tepui::run::{Picture, Verdict};
use tepui::{Compiler, Emit, Source, TargetEnv};

use crate::arguments::{Request, Result, invalid, missing_value, parse_compilation};
use crate::call::{Call, is_standard_stream};
use crate::outcome::Outcome;
use crate::output::Files;
use crate::{Status, command_error, eprint, input};

pub struct RunCall {
    /// With exactly one input.
    compilation: Box<Call>,
    png: Option<PathBuf>,
}

/// Reads what follows `run`. Any flag that is not its own is one of a compilation.
pub fn parse(arguments: &[OsString]) -> Result<Request> {
    let (mut png, mut others) = (None, vec![OsString::from("--emit=ir")]);
    let mut via = Emit::Ir;
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let text = argument.to_str().unwrap_or_default();
        match text.split_once('=').unwrap_or((text, "")) {
            ("--via", "ir") => via = Emit::Ir,
            ("--via", "tgsi") => via = Emit::Tgsi,
            ("--via", "intel") => via = Emit::Intel,
            ("--via", _) => return Err(invalid("`--via=` takes `ir`, `tgsi` or `intel`")),
            ("--png", "") => {
                let path = arguments.next().ok_or_else(|| missing_value("--png"))?;
                png = Some(PathBuf::from(path));
            }
            ("--png", path) => png = Some(path.into()),
            _ => others.push(argument.clone()),
        }
    }
    let mut compilation = match parse_compilation(others)? {
        Request::Compile(compilation) => compilation,
        other => return Ok(other),
    };
    check(&compilation, png.as_deref())?;
    compilation.options.emit = via;
    Ok(Request::Run(Box::new(RunCall { compilation, png })))
}

fn check(call: &Call, png: Option<&Path>) -> Result<()> {
    let is_one_test = matches!(&call.inputs[..], [test] if test.is_shader_test());
    let message = if png.is_some_and(|png| is_standard_stream(png) || call.is_input(png)) {
        "`--png` needs a file of its own"
    } else if call.is_traced() {
        "`tepui run` takes no `--print-after` or `--time-passes`"
    } else if call.asks_for_files() || call.options.emit != Emit::Ir {
        "`tepui run` writes nothing but a picture, with `--png`"
    } else if !is_one_test || call.options.target_env != TargetEnv::OpenGl {
        "`tepui run` takes one `.shader_test`, for OpenGL"
    } else {
        return Ok(());
    };
    Err(invalid(message))
}

pub fn run(RunCall { compilation, png }: &RunCall) -> Status {
    let input = &compilation.inputs[0];
    let (name, mut bytes) = (input.name(), Vec::new());
    if let Err(error) = input::read(&input.path, &mut bytes) {
        eprint(&command_error(input::cannot_read(&input.path, &error)));
        return Status::WrongCall;
    }
    let mut includer = input::includer(compilation, &compilation.inputs);
    let (test, options) = (Source::new(&name, &bytes), &compilation.options);
    let execution = Compiler::new().run(test, options, &mut includer, png.is_some());
    for diagnostic in &execution.diagnostics {
        eprint(&compilation.messages.diagnostic(diagnostic));
    }
    let report = execution.report;
    for failure in &report.failures {
        let line = failure.line.map(|line| format!(":{line}"));
        let (line, message) = (line.unwrap_or_default(), &failure.message);
        eprint(&format!("{name}{line}: error: {message}\n"));
    }
    let mut outcome = Outcome::new(compilation);
    let verdict;
    (outcome.status, verdict) = match report.verdict {
        Verdict::Pass => (Status::Success, "pass".into()),
        Verdict::Fail => (Status::Failure, "fail".into()),
        Verdict::Skip(reason) => (Status::Skipped, format!("skip: {reason}")),
    };
    outcome.stdout = format!("{verdict}\n").into_bytes();
    if let (Some(path), Some(picture)) = (png, &report.picture) {
        let mut files = Files::default();
        files.try_add(path.clone(), encode(picture));
        files.write(&compilation.interrupts, &mut outcome);
    }
    outcome.print()
}

fn encode(picture: &Picture) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture.rgba)?;
    writer.finish()?;
    Ok(bytes)
}
