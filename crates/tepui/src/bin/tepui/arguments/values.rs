//! Reads the values of flags.

use std::ffi::OsString;
use std::str::FromStr;

use tepui::{Emit, Lint, OptionError};

use super::Result;

pub fn parse_emit(kind: &str) -> Result<Emit> {
    match kind {
        "spirv" => Ok(Emit::Spirv),
        "ir" => Ok(Emit::Ir),
        "glsl" => Ok(Emit::Glsl),
        "tgsi" => Ok(Emit::Tgsi),
        "intel" => Ok(Emit::Intel),
        "intel-asm" => Ok(Emit::IntelAssembly),
        _ => Err(invalid(format!("`{kind}` is not a kind of output"))),
    }
}

pub fn is_identifier(text: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_word)
}

pub fn c_identifier(name: &str) -> Result<String> {
    match is_identifier(name) {
        true => Ok(name.to_owned()),
        false => Err(invalid(format!(
            "`--vn` needs a C identifier, not `{name}`"
        ))),
    }
}

pub fn parse_lint(flag: &str, name: &str) -> Result<Lint> {
    let found = Lint::ALL.iter().find(|lint| lint.name() == name);
    found.copied().ok_or_else(|| {
        let names: Vec<&str> = Lint::ALL.iter().map(|lint| lint.name()).collect();
        invalid(format!(
            "`{flag}` names none of the warnings {}",
            names.join(", ")
        ))
    })
}

pub fn parse_number<T: FromStr>(name: &str, value: &str) -> Result<T> {
    let error = |_| invalid(format!("`{value}` is not a number that `{name}` can take"));
    value.parse().map_err(error)
}

pub fn as_text(argument: OsString) -> Result<String> {
    let error = |argument: OsString| invalid(format!("`{}` is not UTF-8", argument.display()));
    argument.into_string().map_err(error)
}

pub fn invalid(message: impl Into<String>) -> OptionError {
    OptionError::Invalid(message.into())
}

pub fn missing_value(flag: &str) -> OptionError {
    invalid(format!("`{flag}` needs a value"))
}
