//! Errors and warnings, as data.
//!
//! A message starts in lower case, has no full stop, and puts what the source spells in backticks.

use rustc_hash::FxHashSet;

use crate::{Lint, Location, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Warning,
    Error,
}

/// Another place that explains a diagnostic, such as an earlier declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// A remark without a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A fact that explains the message.
    Fact(String),
    /// What to do about it.
    Help(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// [`Span::NONE`] for a fault of the whole shader.
    pub span: Span,
    pub labels: Vec<Label>,
    pub notes: Vec<Note>,
    /// The name of a warning that has one.
    pub lint: Option<Lint>,
}

impl Diagnostic {
    #[cold]
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            span,
            labels: Vec::new(),
            notes: Vec::new(),
            lint: None,
        }
    }

    #[cold]
    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::error(span, message)
        }
    }

    #[cold]
    pub fn lint(lint: Lint, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            lint: Some(lint),
            ..Diagnostic::warning(span, message)
        }
    }

    /// Points at a second place. Does nothing for [`Span::NONE`].
    pub fn with_label(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        if !span.is_none() {
            let message = message.into();
            self.labels.push(Label { span, message });
        }
        self
    }

    pub fn with_note(mut self, message: impl Into<String>) -> Diagnostic {
        self.notes.push(Note::Fact(message.into()));
        self
    }

    pub fn with_help(mut self, message: impl Into<String>) -> Diagnostic {
        self.notes.push(Note::Help(message.into()));
        self
    }

    /// Offers what [`nearest`](crate::nearest) found, if anything.
    pub fn with_suggestion(self, name: Option<&str>) -> Diagnostic {
        match name {
            Some(name) => self.with_help(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}

/// The diagnostics of one compilation, in the order of reporting and each once.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    seen: FxHashSet<(Location, String)>,
    errors: usize,
    /// A bit for each lint that is switched off.
    ignored: u32,
}

impl Diagnostics {
    /// Past this many errors, and past this many warnings, more are dropped.
    pub const LIMIT: usize = 100;

    pub fn ignore(&mut self, lint: Lint) {
        self.ignored |= 1 << lint as u32;
    }

    /// Whether a lint is worth looking for.
    pub fn wants(&self, lint: Lint) -> bool {
        self.ignored >> lint as u32 & 1 == 0
    }

    /// Adds a diagnostic, unless it repeats the place and message of an earlier one.
    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if diagnostic.lint.is_some_and(|lint| !self.wants(lint)) {
            return;
        }
        let is_error = diagnostic.severity == Severity::Error;
        let earlier = if is_error {
            self.errors
        } else {
            self.list.len() - self.errors
        };
        let key = (diagnostic.span.start, diagnostic.message.clone());
        if earlier >= Self::LIMIT || !self.seen.insert(key) {
            return;
        }
        self.errors += usize::from(is_error);
        self.list.push(diagnostic);
        if is_error && self.is_full() {
            let message = format!("stopping after {} errors", Self::LIMIT);
            self.errors += 1;
            self.list.push(Diagnostic::error(Span::NONE, message));
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    pub fn warning(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(span, message));
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Whether further errors are dropped, so that looking for them is wasted work.
    pub fn is_full(&self) -> bool {
        self.errors >= Self::LIMIT
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.list.iter()
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_is_dropped_and_the_list_is_bounded() {
        let mut diagnostics = Diagnostics::default();
        diagnostics.error(Span::NONE, "same");
        diagnostics.error(Span::NONE, "same");
        assert_eq!(diagnostics.error_count(), 1);
        for n in 0..1000 {
            diagnostics.warning(Span::NONE, format!("warning {n}"));
            diagnostics.error(Span::NONE, format!("error {n}"));
        }
        assert!(diagnostics.is_full());
        assert_eq!(diagnostics.iter().count(), 2 * Diagnostics::LIMIT + 1);
    }
}
