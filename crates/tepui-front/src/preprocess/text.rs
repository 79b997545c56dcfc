//! Prints the tokens, for `-E`. Each keeps its file and line, so messages about the output point
//! into the source.

use std::fmt::Write;

use tepui_source::{Names, Position, Span};

use super::line::line_bias;
use super::reader::{Preprocessor, Purpose};
use super::version::spell_version;
use crate::token::{Token, TokenFlags, TokenKind};

/// A longer run of empty lines becomes a `#line`.
const MAX_EMPTY_LINES: u32 = 8;

/// The most spaces that start a line.
const MAX_INDENT: usize = 64;

/// A directive that the output keeps.
pub struct Echo {
    /// The index of the token that follows it.
    before: usize,
    span: Span,
    text: String,
}

impl Preprocessor<'_> {
    pub(super) fn echo(&mut self, directive: &str, span: Span, line: &[Token]) {
        if self.purpose == Purpose::Print {
            let text = format!("{directive} {}", self.spell(&line[..line.len() - 1]));
            let before = self.result.tokens.len();
            self.echoes.push(Echo { before, span, text });
        }
    }

    /// The tokens as one line.
    pub(super) fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for &token in tokens {
            if !text.is_empty() && token.flags.contains(TokenFlags::SPACED) {
                text.push(' ');
            }
            push_token(&mut text, token, self.names);
        }
        text
    }

    pub(super) fn print(&self) -> String {
        let main = self.sources.files().next();
        let mut printer = Printer {
            text: String::new(),
            name: main.map_or("", |(_, file)| &file.name),
            line: 1,
            previous: None,
            bias: line_bias(self.result.version),
        };
        if let Some(version) = self.stated_version {
            printer.push_line(&format!("#version {}", spell_version(version)));
        }
        if self.has_renamed_file || !self.result.includes.is_empty() {
            printer.push_line("#extension GL_GOOGLE_include_directive : enable");
        }
        let mut echoes = self.echoes.iter().peekable();
        for (index, &token) in self.result.tokens.iter().enumerate() {
            while let Some(echo) = echoes.next_if(|echo| echo.before == index) {
                printer.end_line();
                printer.move_to(self.sources.position(echo.span.start));
                printer.push_line(&echo.text);
            }
            if !matches!(token.kind, TokenKind::Directive | TokenKind::End) {
                printer.move_to(self.sources.position(token.span.start));
                printer.push(token, self.names);
            }
        }
        printer.end_line();
        printer.text
    }
}

struct Printer<'a> {
    text: String,
    /// The file and the line that a compiler would take the end of `text` for.
    name: &'a str,
    line: u32,
    /// The last token of the current line.
    previous: Option<Token>,
    bias: u32,
}

impl<'a> Printer<'a> {
    fn push_line(&mut self, line: &str) {
        self.text.push_str(line.trim_end());
        self.new_line();
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.line = self.line.saturating_add(1);
        self.previous = None;
    }

    fn end_line(&mut self) {
        if self.previous.is_some() {
            self.new_line();
        }
    }

    fn move_to(&mut self, position: Option<Position<'a>>) {
        let Some(position) = position else { return };
        let is_same_file = position.name == self.name;
        let is_near = position.line.abs_diff(self.line) <= MAX_EMPTY_LINES;
        // A macro's body is placed at its name, and so may come after an argument on a later line.
        let is_behind = position.line < self.line;
        if is_same_file && is_near && (!is_behind || self.previous.is_some()) {
            while self.line < position.line {
                self.new_line();
            }
        } else {
            self.end_line();
            self.push_line_directive(position, is_same_file);
        }
        if self.previous.is_none() {
            let indent = (position.column as usize - 1).min(MAX_INDENT);
            self.text.extend(std::iter::repeat_n(' ', indent));
        }
    }

    fn push_line_directive(&mut self, position: Position<'a>, is_same_file: bool) {
        let _ = write!(
            self.text,
            "#line {}",
            position.line.saturating_sub(self.bias)
        );
        if !is_same_file {
            let name = position.name.replace(['"', '\r', '\n'], "_");
            let _ = write!(self.text, " \"{name}\"");
        }
        self.new_line();
        (self.name, self.line) = (position.name, position.line);
    }

    fn push(&mut self, token: Token, names: &Names) {
        if let Some(previous) = self.previous.replace(token)
            && (token.flags.contains(TokenFlags::SPACED) || might_join(previous, token))
        {
            self.text.push(' ');
        }
        push_token(&mut self.text, token, names);
    }
}

/// Whether two tokens that a macro has brought together might be read back as one.
fn might_join(left: Token, right: Token) -> bool {
    use TokenKind::*;
    let stands_alone = |kind| {
        let is_bracket = matches!(kind, LeftParen | RightParen | LeftBracket | RightBracket);
        is_bracket || matches!(kind, LeftBrace | RightBrace | Comma | Semicolon)
    };
    let is_word = |kind| matches!(kind, Identifier | Number);
    let is_separate = stands_alone(left.kind)
        || stands_alone(right.kind)
        || (left.kind == Identifier && !is_word(right.kind))
        || (right.kind == Identifier && !is_word(left.kind));
    left.span.end != right.span.start && !is_separate
}

fn push_token(text: &mut String, token: Token, names: &Names) {
    let quote = if token.kind == TokenKind::String {
        "\""
    } else {
        ""
    };
    text.extend([quote, token.text(names), quote]);
}
