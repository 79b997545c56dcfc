//! Diagnostics as text: a first line that editors parse, then the source with marks.
//!
//! ```text
//! blur.frag:7:12: error: `radus` is not declared
//!     7 |     return radus * 2.0;
//!       |            ^~~~~
//!       = help: did you mean `radius`?
//! ```

use std::fmt::Write;

use crate::{Diagnostic, Note, Severity, SourceMap, Span};

/// The most characters that are shown on each side of a mark's start.
const CONTEXT: usize = 80;

/// The most steps of a macro trail or an include trail that are shown.
const MAX_TRAIL: usize = 6;

const TAB: &str = "    ";

/// The text of a diagnostic, which ends in a newline. `main` names the file being compiled.
pub fn render(diagnostic: &Diagnostic, main: &str, sources: &SourceMap) -> String {
    let mut renderer = Renderer {
        text: String::new(),
        main,
        sources,
    };
    let severity = match diagnostic.severity {
        Severity::Warning => "warning",
        Severity::Error => "error",
    };
    let flag = diagnostic.lint.map(|lint| format!(" [-W{}]", lint.name()));
    let message = format!("{}{}", diagnostic.message, flag.unwrap_or_default());
    renderer.place(diagnostic.span, severity, &message);
    for note in &diagnostic.notes {
        let (kind, message) = match note {
            Note::Fact(message) => ("note", message),
            Note::Help(message) => ("help", message),
        };
        let message = message.replace('\n', "\n        ");
        let _ = writeln!(renderer.text, "      = {kind}: {message}");
    }
    renderer.macro_trail(diagnostic.span);
    renderer.include_trail(diagnostic.span);
    for label in &diagnostic.labels {
        renderer.place(label.span, "note", &label.message);
    }
    renderer.text
}

struct Renderer<'a> {
    text: String,
    main: &'a str,
    sources: &'a SourceMap,
}

impl Renderer<'_> {
    fn place(&mut self, span: Span, kind: &str, message: &str) {
        self.heading(span, kind, message);
        self.snippet(self.sources.in_file(span));
    }

    fn heading(&mut self, span: Span, kind: &str, message: &str) {
        let place = match self.sources.position(span.start) {
            Some(at) => format!("{}:{}:{}", at.name, at.line, at.column),
            None => self.main.to_owned(),
        };
        let line = format!("{place}: {kind}: {message}");
        self.text.extend(line.chars().map(printable));
        self.text.push('\n');
    }

    /// Shows the line where `span` starts, and marks what the span covers of it.
    fn snippet(&mut self, span: Span) -> Option<()> {
        let (id, start) = self.sources.locate(span.start)?;
        let file = self.sources.file(id);
        let line = file.line_range(start);
        let start = start.min(line.end);
        let end = file.offset_of(span.end).unwrap_or(start);
        let before = file.text.get(line.start..start)?;
        let after = file.text.get(start..line.end)?;

        let first = before.char_indices().rev().nth(CONTEXT);
        let last = after.char_indices().nth(CONTEXT);
        let before = match first {
            Some((index, _)) => format!("...{}", shown(&before[index..])),
            None => shown(before),
        };
        let after = &after[..last.map_or(after.len(), |(index, _)| index)];
        let marked = after.get(..end.saturating_sub(start)).unwrap_or(after);
        let cut = if last.is_some() { "..." } else { "" };

        let number = self.sources.position(span.start)?.line.to_string();
        let gutter = number.len().max(5);
        let indent = " ".repeat(before.chars().count());
        let tail = "~".repeat(shown(marked).chars().count().saturating_sub(1));
        let source = format!("{number:>gutter$} | {before}{}{cut}", shown(after));
        let _ = writeln!(self.text, "{}", source.trim_end());
        writeln!(self.text, "{:gutter$} | {indent}^{tail}", "").ok()
    }

    /// Shows each macro's body, from the one that the shader uses to the one at fault.
    fn macro_trail(&mut self, span: Span) {
        let mut inner = span;
        let mut steps = Vec::new();
        for expansion in self.sources.macro_trail(span.start) {
            let start = expansion.spelling(inner.start);
            let ends_here = self.sources.expansion(inner.end);
            let end = match ends_here.filter(|other| other.start == expansion.start) {
                Some(_) => expansion.spelling(inner.end),
                None => start,
            };
            steps.push((expansion.name, Span::new(start, end)));
            inner = expansion.used_at;
        }
        let left_out = steps.len().saturating_sub(MAX_TRAIL);
        for (index, &(name, spelling)) in steps.iter().rev().enumerate() {
            if left_out > 0 && index == MAX_TRAIL / 2 {
                let _ = writeln!(
                    self.text,
                    "      = note: and through {left_out} more macros"
                );
            }
            if !(MAX_TRAIL / 2..MAX_TRAIL / 2 + left_out).contains(&index) {
                let name = self.sources.text(name).unwrap_or_default();
                self.place(spelling, "note", &format!("in the macro `{name}`"));
            }
        }
    }

    fn include_trail(&mut self, span: Span) {
        let Some(position) = self.sources.position(span.start) else {
            return;
        };
        let mut trail = self.sources.include_trail(position.file);
        for include in trail.by_ref().take(MAX_TRAIL) {
            self.heading(include, "note", "in the file included here");
        }
        if let left_out @ 1.. = trail.count() {
            let _ = writeln!(self.text, "      = note: and through {left_out} more files");
        }
    }
}

/// Source text with a column for each character.
fn shown(text: &str) -> String {
    text.replace('\t', TAB).chars().map(printable).collect()
}

/// Keeps a file's control characters from acting on the terminal.
fn printable(character: char) -> char {
    match character {
        '\x0b' | '\x0c' | '\t' | '\n' => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}
