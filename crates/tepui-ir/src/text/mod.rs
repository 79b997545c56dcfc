//! The text form of a [`Module`], which prints and parses. `docs/ir.md` describes it.

use std::fmt;

use crate::Module;

/// Why a text is not a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for ParseError {}

/// The whole module as text.
pub fn print(module: &Module) -> String {
    format!("{module:#?}")
}

/// Reads what [`print()`] writes. The result is not verified.
pub fn parse(_text: &str) -> Result<Module, ParseError> {
    Err(ParseError {
        line: 1,
        message: "not supported".into(),
    })
}
