//! What a compilation gives back.

use std::fmt;

use tepui_source::SourceMap;

use crate::reflect::Reflection;
use crate::{Tgsi, Warnings};

/// The outcome of compiling one shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Compilation {
    /// `None` exactly when one of the diagnostics is an error.
    pub output: Option<Output>,
    /// Errors and warnings, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
    /// The names of the included files, each once. After an error, those read so far.
    pub includes: Vec<String>,
    /// The interface of the output, if [`Options::reflect`](crate::Options::reflect) asks for it.
    pub reflection: Option<Reflection>,
}

impl Compilation {
    /// The output, if it is a SPIR-V module.
    pub fn spirv(&self) -> Option<&[u32]> {
        match &self.output {
            Some(Output::Spirv(words)) => Some(words),
            _ => None,
        }
    }

    /// The output, if it is text.
    pub fn text(&self) -> Option<&str> {
        match &self.output {
            Some(Output::Text(text)) => Some(text),
            Some(Output::Tgsi(tgsi)) => Some(tgsi.text()),
            _ => None,
        }
    }

    /// The JSON that goes with the output, if its kind has any.
    pub fn side_car(&self) -> Option<String> {
        crate::tgsi::side_car(&self.output)
    }
}

/// What [`Options::emit`](crate::Options::emit) asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The words of a SPIR-V module.
    Spirv(Vec<u32>),
    /// Assembly, IR or preprocessed source.
    Text(String),
    /// A stage as TGSI.
    Tgsi(Tgsi),
    /// The shader was only checked.
    Nothing,
}

/// Whether a diagnostic fails the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// It does not.
    Warning,
    /// It does.
    Error,
}

/// A place in the source, after `#line`. In a macro, the place of its use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name of the shader, or of a file that it includes.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
}

/// An error or a warning. It displays as the command prints it, with source lines and notes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it fails the compilation.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// `None` for a fault of the whole shader.
    pub place: Option<Place>,
    rendered: String,
}

impl Diagnostic {
    /// `None` for a warning that is to be ignored.
    pub(crate) fn new(
        mut found: tepui_source::Diagnostic,
        warnings: Warnings,
        main: &str,
        sources: &SourceMap,
    ) -> Option<Diagnostic> {
        let severity = match (found.severity, warnings) {
            (tepui_source::Severity::Warning, Warnings::Ignore) => return None,
            (tepui_source::Severity::Warning, Warnings::Report) => Severity::Warning,
            _ => {
                found.severity = tepui_source::Severity::Error;
                Severity::Error
            }
        };
        Some(Diagnostic {
            severity,
            rendered: tepui_source::render(&found, main, sources),
            message: found.message,
            place: sources.position(found.span.start).map(|position| Place {
                file: position.name.to_owned(),
                line: position.line,
                column: position.column,
            }),
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.rendered)
    }
}

impl std::error::Error for Diagnostic {}
