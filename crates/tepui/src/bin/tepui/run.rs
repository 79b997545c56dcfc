//! `tepui run`: executes a `.shader_test`, and ends with its verdict.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use tepui::run::{Picture, Verdict};
use tepui::{Compiler, Emit, OptionError, Source, TargetEnv};

use crate::arguments::{Request, parse_compilation};
use crate::call::{Call, is_standard_stream};
use crate::input;
use crate::{Status, command_error, eprint, output, print};

pub struct RunCall {
    /// With exactly one input.
    compilation: Box<Call>,
    png: Option<PathBuf>,
}

/// Reads what follows `run`. Any flag that is not its own is one of a compilation.
pub fn parse(arguments: &[OsString]) -> Result<Request, OptionError> {
    let invalid = |message: &str| OptionError::Invalid(message.into());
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
                let path = arguments.next().map(PathBuf::from);
                png = Some(path.ok_or_else(|| invalid("`--png` needs a value"))?);
            }
            ("--png", path) => png = Some(path.into()),
            _ => others.push(argument.clone()),
        }
    }
    let mut compilation = match parse_compilation(others)? {
        Request::Compile(compilation) => compilation,
        other => return Ok(other),
    };
    let (options, rule) = (&compilation.options, &compilation.dependencies);
    let is_same_file = |a: &Path, b: &Path| {
        a.canonicalize()
            .is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
    };
    match &compilation.inputs[..] {
        [test]
            if png
                .as_ref()
                .is_some_and(|png| is_standard_stream(png) || is_same_file(png, &test.path)) =>
        {
            Err(invalid("`--png` needs a file of its own"))
        }
        _ if compilation.is_traced() => Err(invalid(
            "`tepui run` takes no `--print-after` or `--time-passes`",
        )),
        _ if compilation.output.is_some() || options.emit != Emit::Ir || rule.also => Err(invalid(
            "`tepui run` writes nothing but a picture, with `--png`",
        )),
        [test] if test.is_shader_test() && options.target_env == TargetEnv::OpenGl => {
            compilation.options.emit = via;
            Ok(Request::Run(Box::new(RunCall { compilation, png })))
        }
        _ => Err(invalid("`tepui run` takes one `.shader_test`, for OpenGL")),
    }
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
    let (mut status, verdict) = match report.verdict {
        Verdict::Pass => (Status::Success, "pass".into()),
        Verdict::Fail => (Status::Failure, "fail".into()),
        Verdict::Skip(reason) => (Status::Skipped, format!("skip: {reason}")),
    };
    if let (Some(path), Some(picture)) = (png, &report.picture)
        && let Err(error) = encode(picture).and_then(|bytes| output::write(path, &bytes))
    {
        eprint(&command_error(format!(
            "cannot write `{}`: {error}",
            path.display()
        )));
        status = Status::Failure;
    }
    status.max(print(format!("{verdict}\n").as_bytes()))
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
