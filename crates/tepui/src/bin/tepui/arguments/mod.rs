//! Reads the command line, and finds which of the commands it asks for.

mod flags;
mod response_files;
mod values;

use std::ffi::OsString;

use tepui::OptionError;

pub use self::flags::parse_flags;
pub use self::values::{as_text, invalid, missing_value, parse_emit};
use crate::call::Call;
use crate::{glslang, manual, report, run, stats};

pub type Result<T> = std::result::Result<T, OptionError>;

pub enum Request {
    Compile(Box<Call>),
    Run(Box<run::RunCall>),
    Stats(Box<stats::Survey>),
    Report(report::Call),
    Print(String),
}

pub fn parse(arguments: impl Iterator<Item = OsString>) -> Result<Request> {
    let arguments = response_files::expand(arguments)?;
    match arguments.split_first() {
        Some((command, rest)) if command == "run" => run::parse(rest),
        Some((command, rest)) if command == "stats" => stats::parse(rest),
        Some((command, rest)) if command == "report" => report::parse(rest),
        _ if glslang::is_selected_by(&arguments) => glslang::parse(arguments),
        _ => parse_compilation(arguments),
    }
}

pub fn help() -> Request {
    Request::Print(manual::HELP.into())
}

pub fn parse_compilation(arguments: Vec<OsString>) -> Result<Request> {
    let request = parse_flags(arguments)?;
    if let Request::Compile(call) = &request {
        call.check()?;
    }
    Ok(request)
}
