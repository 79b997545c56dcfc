//! Tells the directives apart, reads their lines, and obeys `#error` and `#extension`.

use tepui_ir::Api;
use tepui_source::{Diagnostic, Diagnostics, Name, Span, nearest};

use super::Directive;
use super::reader::Preprocessor;
use crate::language::{Behaviour, Extension};
use crate::token::{Token, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
    Define,
    Undef,
    Include,
    Line,
    Pragma,
    Extension,
    Version,
    Error,
}

const KEYWORDS: [(&str, Keyword); 14] = [
    ("endif", Keyword::Endif),
    ("ifdef", Keyword::Ifdef),
    ("define", Keyword::Define),
    ("else", Keyword::Else),
    ("if", Keyword::If),
    ("ifndef", Keyword::Ifndef),
    ("elif", Keyword::Elif),
    ("undef", Keyword::Undef),
    ("include", Keyword::Include),
    ("line", Keyword::Line),
    ("pragma", Keyword::Pragma),
    ("extension", Keyword::Extension),
    ("version", Keyword::Version),
    ("error", Keyword::Error),
];

impl Preprocessor<'_> {
    /// Obeys the directive whose `#` has just been read.
    #[inline(never)]
    pub(super) fn directive(&mut self, hash: Span) {
        let (token, keyword) = self.read_keyword();
        let span = hash.to(token.span);
        match keyword {
            Some(keyword @ (Keyword::If | Keyword::Ifdef | Keyword::Ifndef)) => {
                self.begin_conditional(keyword, span);
            }
            Some(keyword @ (Keyword::Elif | Keyword::Else | Keyword::Endif)) => {
                self.end_live_branch(keyword, span);
            }
            Some(Keyword::Define) => self.with_line(|this, line| this.define(line)),
            Some(Keyword::Undef) => self.undefine(),
            Some(Keyword::Include) => self.include(span),
            Some(Keyword::Line) => self.with_line(|this, line| this.set_line(line)),
            Some(Keyword::Pragma) => self.with_line(|this, line| this.pragma(span, line)),
            Some(Keyword::Extension) => self.with_line(|this, line| this.extension(span, line)),
            Some(Keyword::Error) => self.with_line(|this, line| this.user_error(span, line)),
            Some(Keyword::Version) => {
                self.error(span, "only comments may come before `#version`");
                self.skip_line();
            }
            None if token.kind == TokenKind::End => {}
            None => {
                let text = token.text(self.names);
                let near = nearest(text, KEYWORDS.map(|(name, _)| name));
                let error = Diagnostic::error(span, format!("`#{text}` is not a directive"));
                self.report(error.with_suggestion(near));
                self.skip_line();
            }
        }
    }

    pub(super) fn read_keyword(&mut self) -> (Token, Option<Keyword>) {
        let token = self.next_in_line();
        if token.kind != TokenKind::Identifier {
            return (token, None);
        }
        let text = self.names.bytes(token.name);
        let row = KEYWORDS.iter().find(|(name, _)| name.as_bytes() == text);
        (token, row.map(|&(_, keyword)| keyword))
    }

    /// The text of an identifier. Empty for any other token.
    pub(super) fn word(&self, token: Token) -> &str {
        match token.kind {
            TokenKind::Identifier => self.names.text(token.name),
            _ => "",
        }
    }

    pub(super) fn next_in_line(&mut self) -> Token {
        self.file.lexer.next_in_line(self.names)
    }

    /// Reads the rest of the line and hands it to `obey`. Its last token is an end.
    pub(super) fn with_line<T>(&mut self, obey: impl FnOnce(&mut Self, &mut Vec<Token>) -> T) -> T {
        let mut line = std::mem::take(&mut self.line);
        line.clear();
        line.reserve(32);
        loop {
            let token = self.next_in_line();
            line.push(token);
            if token.kind == TokenKind::End {
                break;
            }
            self.spend(1, token.span);
        }
        if self.has_stopped() {
            line.drain(..line.len() - 1);
        }
        let result = obey(self, &mut line);
        self.line = line;
        result
    }

    pub(super) fn skip_line(&mut self) {
        while self.next_in_line().kind != TokenKind::End {}
    }

    pub(super) fn expect_end_of_line(&mut self, directive: &str) {
        let token = self.next_in_line();
        if token.kind != TokenKind::End {
            self.report_extra(token, directive);
            self.skip_line();
        }
    }

    #[cold]
    pub(super) fn report_extra(&mut self, token: Token, directive: &str) {
        let found = self.describe(token);
        self.error(
            token.span,
            format!("unexpected {found} after `{directive}`"),
        );
    }

    #[cold]
    pub(super) fn report_expected(&mut self, expected: &str, token: Token) {
        let found = self.describe(token);
        self.error(token.span, format!("expected {expected}, found {found}"));
    }

    /// Reads a line that holds only a macro's name.
    pub(super) fn read_macro_name(&mut self, directive: &str) -> Option<Token> {
        let token = self.next_in_line();
        if token.kind != TokenKind::Identifier {
            self.report_expected("a macro's name", token);
            self.skip_line();
            return None;
        }
        self.expect_end_of_line(directive);
        Some(token)
    }

    /// Puts a directive among the tokens, for the parser.
    pub(super) fn pass_on(&mut self, directive: Directive, span: Span) {
        let index = Name::from_index(self.result.directives.len());
        self.result.directives.push(directive);
        let token = Token::new(TokenKind::Directive, index, span);
        self.result.tokens.push(token);
    }

    fn user_error(&mut self, span: Span, line: &[Token]) {
        let whole = match line {
            [.., last, _end] => span.to(last.span),
            _ => span,
        };
        let words = &line[..line.len() - 1];
        let message = format!("#error {}", self.spell(words));
        self.error(whole, message.trim_end());
    }

    fn extension(&mut self, span: Span, line: &[Token]) {
        let kinds = [
            TokenKind::Identifier,
            TokenKind::Colon,
            TokenKind::Identifier,
        ];
        let expected = ["an extension's name", "`:`", "a behaviour"];
        if let Some(index) = (0..kinds.len()).find(|&index| line[index].kind != kinds[index]) {
            return self.report_expected(expected[index], line[index]);
        }
        if line[3].kind != TokenKind::End {
            return self.report_extra(line[3], "#extension");
        }
        let behaviour = match self.word(line[2]) {
            "require" => Behaviour::Require,
            "enable" => Behaviour::Enable,
            "warn" => Behaviour::Warn,
            "disable" => Behaviour::Disable,
            _ => return self.report_expected("`require`, `enable`, `warn` or `disable`", line[2]),
        };
        self.echo("#extension", span, line);
        let span = span.to(line[2].span);
        if self.word(line[0]) != "all" {
            self.set_extension(line[0], behaviour, span);
        } else if matches!(behaviour, Behaviour::Require | Behaviour::Enable) {
            self.error(line[2].span, "`all` can only be `warn` or `disable`");
        } else {
            self.pass_on(Directive::Extension(None, behaviour), span);
        }
    }

    fn set_extension(&mut self, name: Token, behaviour: Behaviour, span: Span) {
        let known = Extension::from_name(self.word(name));
        let Some(extension) = known.filter(|&extension| self.offers(extension)) else {
            // For Vulkan, glslc takes an extension that it knows in any version, to no effect.
            if known.is_none() || self.options.api != Api::Vulkan {
                self.report_unsupported(name, behaviour);
            }
            return;
        };
        if behaviour != Behaviour::Disable {
            match extension {
                Extension::GoogleCppStyleLineDirective | Extension::GoogleIncludeDirective => {
                    self.has_file_names = true;
                }
                Extension::ArbShadingLanguage420pack => self.file.lexer.continues_comments = true,
                Extension::ExtSpirvIntrinsics => self.may_define_reserved = true,
                _ => {}
            }
        }
        self.pass_on(Directive::Extension(Some(extension), behaviour), span);
    }

    pub(super) fn offers(&self, extension: Extension) -> bool {
        let offered = extension.offered();
        offered.is_met_by(self.result.version, self.options.api)
    }

    /// Builds probe for an extension by looking for exactly these words.
    fn report_unsupported(&mut self, name: Token, behaviour: Behaviour) {
        let text = self.word(name);
        let message = format!("extension not supported: {text}");
        let diagnostic = match behaviour {
            Behaviour::Require => Diagnostic::error(name.span, message),
            _ => Diagnostic::warning(name.span, message),
        };
        let offered = Extension::ALL.iter().filter(|&&one| self.offers(one));
        // Warnings never end the reading, so there may be any number of these.
        let is_shown = self.diagnostics.iter().len() < Diagnostics::LIMIT;
        let near = nearest(text, offered.map(|one| one.name()).take_while(|_| is_shown));
        self.report(diagnostic.with_suggestion(near));
    }
}
