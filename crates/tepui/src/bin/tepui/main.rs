//! The `tepui` command.
//!
//! `arguments` reads the flags into a `call`, after `glslang` has translated glslangValidator's.
//! Each input of that is a `job`, which `batch` runs on some threads and reports in order. A job
//! gives its files to `output`, and its messages to an `outcome`.

mod arguments;
mod batch;
mod call;
mod depfile;
mod format;
mod glslang;
mod input;
mod job;
mod link_job;
mod manual;
mod messages;
mod outcome;
mod output;
mod report;
mod run;
mod stats;

use std::io::{self, Write};
use std::process::ExitCode;

use arguments::Request;
use tepui::OptionError;

/// How the command ends. Of several, the highest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Success = 0,
    /// A shader is wrong, something is not supported, or an output cannot be written.
    Failure = 1,
    WrongCall = 2,
    /// `tepui run` met something that it cannot execute.
    Skipped = 77,
}

fn main() -> ExitCode {
    let status = match arguments::parse(std::env::args_os().skip(1)) {
        Ok(Request::Compile(call)) => batch::run(&call),
        Ok(Request::Run(call)) => run::run(&call),
        Ok(Request::Stats(survey)) => stats::run(&survey),
        Ok(Request::Report(call)) => report::run(&call),
        Ok(Request::Print(text)) => print(text.as_bytes()),
        Err(error) => {
            eprint(&command_error(&error));
            match error {
                OptionError::Unsupported(_) => Status::Failure,
                _ => Status::WrongCall,
            }
        }
    };
    ExitCode::from(status as u8)
}

/// A message about the call itself, or about a file as a whole.
fn command_error(message: impl std::fmt::Display) -> String {
    format!("tepui: error: {message}\n")
}

/// Writes to standard output. A reader that has had enough, as `head` does, is no failure.
fn print(bytes: &[u8]) -> Status {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprint(&command_error(format!("cannot write the output: {error}")));
            Status::Failure
        }
        _ => Status::Success,
    }
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
fn eprint(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
