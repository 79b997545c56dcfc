//! Errors and warnings, with their places.

use std::fmt;

use tepui_source::{Location, SourceMap};

use crate::{Lint, Warnings};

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

impl Place {
    fn new(location: Location, sources: &SourceMap) -> Option<Place> {
        sources.position(location).map(|position| Place {
            file: position.name.to_owned(),
            line: position.line,
            column: position.column,
        })
    }
}

/// An error or a warning. It displays as the command prints it, with source lines and notes.
///
/// ```
/// use tepui::{Compiler, Options, Source};
///
/// let text = "#version 450\nvoid main() { gl_Position = positon; }";
/// let compilation = Compiler::new().compile(Source::new("a.vert", text), &Options::default());
///
/// let error = &compilation.diagnostics[0];
/// assert_eq!(error.message, "there is no variable named `positon`");
/// let (start, end) = (error.place.as_ref().unwrap(), error.end.as_ref().unwrap());
/// assert_eq!((start.line, start.column, end.column), (2, 29, 36));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it fails the compilation.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it starts. `None` for a fault of the whole shader.
    pub place: Option<Place>,
    /// Just past its last byte, in the same file. It equals `place` where only the start is known.
    pub end: Option<Place>,
    /// For a warning that has a name, also where [`Warnings::Deny`] has made it an error.
    pub lint: Option<Lint>,
    /// What explains it, and what to do about it.
    pub notes: Vec<Note>,
    rendered: String,
}

/// A remark on a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// Such as "first declared here".
    pub message: String,
    /// Where it points, if anywhere.
    pub place: Option<Place>,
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
        let rendered = tepui_source::render(&found, main, sources);
        let span = sources.in_file(found.span);
        let place = Place::new(span.start, sources);
        let end = Place::new(span.end, sources).filter(|_| sources.text(span).is_some());
        let remarks = found.notes.into_iter().map(|note| {
            let (tepui_source::Note::Fact(message) | tepui_source::Note::Help(message)) = note;
            Note {
                message,
                place: None,
            }
        });
        let labels = found.labels.into_iter().map(|label| Note {
            message: label.message,
            place: Place::new(label.span.start, sources),
        });
        Some(Diagnostic {
            severity,
            message: found.message,
            end: end.or_else(|| place.clone()),
            place,
            lint: found.lint,
            notes: remarks.chain(labels).collect(),
            rendered,
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.rendered)
    }
}

impl std::error::Error for Diagnostic {}

/// A compilation that has failed. It displays as its diagnostics do, also through `unwrap` or `?`
/// in `main`.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// At least one is an error.
    pub diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// A fault of the call, which has no place.
    pub(crate) fn of_call(message: &str) -> Error {
        let found = tepui_source::Diagnostic::error(tepui_source::Span::NONE, message);
        let diagnostic = Diagnostic::new(found, Warnings::Report, "tepui", &SourceMap::default());
        Error {
            diagnostics: Vec::from_iter(diagnostic),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text: String = self.diagnostics.iter().map(|one| &*one.rendered).collect();
        formatter.write_str(text.trim_end())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{self}")
    }
}

impl std::error::Error for Error {}
