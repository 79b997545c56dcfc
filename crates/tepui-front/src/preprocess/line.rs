//! `#line` and `__FILE__`.

use std::sync::Arc;

use tepui_ir::Version;
use tepui_source::{LineDirective, Span};

use super::reader::Preprocessor;
use crate::token::{Token, TokenKind};

/// What `#line` has called the current file.
#[derive(Clone, Default)]
pub enum Presumed {
    #[default]
    Itself,
    Named(Arc<str>),
    /// A source string number.
    Numbered(u32),
}

/// Before GLSL 3.30, `#line` gives its own number, not that of the next line.
pub fn line_bias(version: Version) -> u32 {
    u32::from(!version.at_least(330, 100))
}

impl Preprocessor<'_> {
    pub(super) fn set_line(&mut self, line: &mut Vec<Token>) {
        self.expand_line(line);
        let mut rest = line.as_slice();
        let Some(number) = self.read_line_number(&mut rest) else {
            return;
        };
        match rest[0].kind {
            TokenKind::End => {}
            TokenKind::String if self.has_file_names => {
                self.file.presumed = Presumed::Named(self.names.text(rest[0].name).into());
                self.has_renamed_file = true;
                rest = &rest[1..];
            }
            TokenKind::String => {
                let message = "a name in `#line` needs GL_GOOGLE_cpp_style_line_directive";
                return self.error(rest[0].span, message);
            }
            _ => match self.read_line_number(&mut rest) {
                Some(source) => self.file.presumed = Presumed::Numbered(source),
                None => return,
            },
        }
        if rest.len() > 1 {
            return self.report_extra(rest[0], "#line");
        }
        let directive = LineDirective {
            offset: self.file.lexer.next_line_offset() as u32,
            line: number + line_bias(self.result.version),
            name: match &self.file.presumed {
                Presumed::Named(name) => Some(name.clone()),
                Presumed::Itself | Presumed::Numbered(_) => None,
            },
        };
        if let Some(file) = self.file.id {
            self.sources.add_line_directive(file, directive);
        }
    }

    fn read_line_number(&mut self, rest: &mut &[Token]) -> Option<u32> {
        let first = rest[0];
        if first.kind == TokenKind::Identifier {
            self.report_expected("a number", first);
            return None;
        }
        let number = i32::try_from(self.evaluate(rest)?).ok();
        let number = number.and_then(|number| u32::try_from(number).ok());
        if number.is_none() {
            self.error(first.span, "this number is out of range for `#line`");
        }
        number
    }

    /// The value of `__FILE__`.
    pub(super) fn file_token(&mut self, span: Span) -> Token {
        let name = match self.file.presumed.clone() {
            Presumed::Numbered(number) => return self.number_token(number, span),
            Presumed::Itself if !self.has_file_names => return self.number_token(0, span),
            Presumed::Itself => self.file_name(),
            Presumed::Named(name) => name,
        };
        Token::new(TokenKind::String, self.names.intern(&name), span)
    }
}
