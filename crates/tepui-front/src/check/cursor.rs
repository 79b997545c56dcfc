//! Reading tokens, telling words apart, and recovering from syntax errors.

use tepui_ir::{Const, Stage, Type};
use tepui_source::{Name, Span};

use super::report::Role;
use super::scope::Symbol;
use super::words::{self, Keyword, Meaning, QualifierWord};
use super::{Checker, MAX_NESTING};
use crate::builtins::{self, BuiltinName};
use crate::preprocess::Directive;
use crate::token::{Token, TokenKind};

/// A syntax error, which has been reported. Whoever catches it skips to a safe place.
#[derive(Clone, Copy, Debug)]
pub struct SyntaxError;

pub type Parsed<T> = Result<T, SyntaxError>;

/// What the text of a token means in the current language. It is found out at first sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Unseen,
    /// Punctuation, or a number that has not been read.
    None,
    Name,
    /// A name that starts with `gl_` or holds `__`.
    ReservedName,
    /// A name that has been looked up among the built-ins, and found.
    Builtin(BuiltinName),
    Keyword(Keyword),
    Qualifier(QualifierWord),
    Type(Type),
    Literal(Const),
}

impl Word {
    pub const fn is_name(self) -> bool {
        matches!(self, Word::Name | Word::ReservedName | Word::Builtin(_))
    }
}

pub fn holds_two_underscores(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| pair == b"__")
}

impl Checker<'_> {
    /// Moves on, and gives the token that was current.
    #[inline]
    pub(super) fn advance(&mut self) -> Token {
        let token = self.token;
        self.previous = token.span;
        self.move_to(self.position + 1);
        token
    }

    #[inline]
    pub(super) fn move_to(&mut self, position: usize) {
        if let Some(&token) = self.tokens.get(position) {
            (self.position, self.token) = (position, token);
            if token.kind == TokenKind::Directive {
                self.obey_directives();
            }
        }
    }

    #[cold]
    fn obey_directives(&mut self) {
        let follows_brace = self.tokens[..self.position]
            .last()
            .is_some_and(|token| token.kind == TokenKind::RightBrace);
        let is_in_function = self.scopes.depth() > usize::from(follows_brace);
        while self.token.kind == TokenKind::Directive {
            match self.directives[self.token.directive_index()] {
                Directive::Extension(extension, behaviour) => {
                    self.language.set_extension(extension, behaviour);
                    for name in self.versioned_words.drain(..) {
                        self.words[name.index()] = Word::Unseen;
                    }
                    self.record_extensions();
                }
                Directive::InvariantAll => self.make_all_invariant(),
                Directive::VulkanMemoryModel => {
                    self.module.modes.flags |= tepui_ir::ModeFlags::VULKAN_MEMORY_MODEL;
                }
                Directive::Optimize(_) | Directive::Debug(_) if is_in_function => {
                    self.error_unless_vulkan(
                        self.token.span,
                        "this pragma must stand outside all functions",
                    );
                }
                Directive::Optimize(_) | Directive::Debug(_) => {}
            }
            self.position += 1;
            self.token = self.tokens[self.position];
        }
    }

    fn record_extensions(&mut self) {
        if let Directive::Extension(Some(extension), _) =
            self.directives[self.token.directive_index()]
            && self.language.has(extension)
        {
            let name = self.module.names.intern(extension.name());
            if !self.module.extensions.contains(&name) {
                self.module.extensions.push(name);
            }
        }
    }

    fn make_all_invariant(&mut self) {
        if self.language.stage == Stage::Fragment && self.language.at_least(u16::MAX, 300) {
            let message = "`invariant(all)` cannot be used in a fragment shader";
            self.error(self.token.span, message);
        }
        self.module.modes.all_invariant = true;
    }

    /// The tokens after the current one.
    pub(super) fn lookahead(&self) -> impl Iterator<Item = &Token> {
        let rest = self.tokens[self.position + 1..].iter();
        rest.filter(|token| token.kind != TokenKind::Directive)
    }

    #[inline]
    pub(super) fn next_kind(&self) -> TokenKind {
        (self.lookahead().next()).map_or(TokenKind::End, |token| token.kind)
    }

    #[inline]
    pub(super) fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    pub(super) fn eat(&mut self, kind: TokenKind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    pub(super) fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let is_there = matches!(self.word(), Word::Keyword(found) if found == keyword);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    pub(super) fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        match self.eat(kind) {
            true => Ok(()),
            false => Err(self.expected_punctuation(kind)),
        }
    }

    #[cold]
    fn expected_punctuation(&mut self, kind: TokenKind) -> SyntaxError {
        self.expected(format_args!("`{}`", kind.punctuation()))
    }

    #[inline]
    pub(super) fn expect_semicolon(&mut self) -> Parsed<()> {
        match self.eat(TokenKind::Semicolon) {
            true => Ok(()),
            false => self.report_missing_semicolon(),
        }
    }

    /// Where the `;` is missing before what looks like a statement, parsing goes on as if it were there.
    #[cold]
    fn report_missing_semicolon(&mut self) -> Parsed<()> {
        let starts_statement = match self.word() {
            Word::None => false,
            Word::Name | Word::ReservedName | Word::Builtin(_) => {
                !matches!(self.next_kind(), TokenKind::Semicolon | TokenKind::Comma)
            }
            _ => true,
        };
        if starts_statement || self.at(TokenKind::RightBrace) {
            self.error(self.previous, "expected `;` after this");
            return Ok(());
        }
        Err(self.expected(format_args!("`;`")))
    }

    pub(super) fn expect_name(&mut self) -> Parsed<Token> {
        match self.word().is_name() {
            true => Ok(self.advance()),
            false => Err(self.expected(format_args!("a name"))),
        }
    }

    #[cold]
    pub(super) fn expected(&mut self, what: std::fmt::Arguments) -> SyntaxError {
        let word = self.word();
        let text = self.token.text(&self.module.names);
        let (span, found) = match (self.token.kind, word) {
            (TokenKind::End, _) => (self.previous, "the end of the shader".to_owned()),
            (_, Word::Keyword(_) | Word::Qualifier(_) | Word::Type(_)) => {
                (self.token.span, format!("the keyword `{text}`"))
            }
            _ => (self.token.span, format!("`{text}`")),
        };
        self.error(span, format!("expected {what}, found {found}"));
        SyntaxError
    }

    /// From `start` to the end of the last token that was read.
    pub(super) fn span_from(&self, start: Span) -> Span {
        start.to(self.previous)
    }

    /// The meaning of the current token, if it is an identifier.
    #[inline(always)]
    pub(super) fn word(&mut self) -> Word {
        if self.token.kind != TokenKind::Identifier {
            return Word::None;
        }
        match self.words[self.token.name.index()] {
            Word::Unseen => self.classify(),
            word => word,
        }
    }

    /// A reserved word is reported here, once, and then serves as well as it can.
    #[inline(never)]
    fn classify(&mut self) -> Word {
        let Token { name, span, .. } = self.token;
        let text = self.module.names.text(name);
        let mut word = match text.starts_with("gl_") || holds_two_underscores(text) {
            true => Word::ReservedName,
            false => Word::Name,
        };
        if let Some(row) = words::find(text) {
            self.versioned_words.push(name);
            let is_reserved = self.language.allows(&row.reserved);
            if self.language.allows(&row.available) {
                let what = format_args!("`{text}`");
                (self.language).require(&row.available, what, span, self.diagnostics);
                word = self.word_of(row.meaning);
            } else if is_reserved {
                let is_declared_name = !matches!(
                    self.next_kind(),
                    TokenKind::Identifier | TokenKind::LeftParen | TokenKind::Colon
                );
                let message = match row.meaning {
                    Meaning::None => format!("`{text}` is a reserved word"),
                    _ if is_declared_name => format!("`{text}` is a reserved word"),
                    _ => format!("`{text}` {}", row.available.why_not(&self.language)),
                };
                self.error(span, message);
                self.reported_names.insert(name);
                if !is_declared_name {
                    word = self.word_of(row.meaning);
                }
            }
        }
        self.words[name.index()] = word;
        word
    }

    /// Reports a qualifier that the version lacks where a declaration starts, and then accepts it.
    #[cold]
    pub(super) fn adopt_unavailable_qualifier(&mut self) {
        let name = self.token.name;
        if let Some(Meaning::Qualifier(qualifier)) =
            words::find(self.text(name)).map(|row| row.meaning)
            && self.scopes.find(name).is_none()
        {
            self.undeclared(self.token, Role::Type);
            self.words[name.index()] = Word::Qualifier(qualifier);
        }
    }

    fn word_of(&mut self, meaning: Meaning) -> Word {
        match meaning {
            Meaning::Keyword(keyword) => Word::Keyword(keyword),
            Meaning::Qualifier(qualifier) => Word::Qualifier(qualifier),
            Meaning::Type(ty) => Word::Type(ty),
            Meaning::Opaque(opaque) => Word::Type(self.module.types.opaque(opaque)),
            Meaning::None => Word::Name,
        }
    }

    /// Whether a name that has been read neither starts with `gl_` nor holds `__`.
    #[inline]
    pub(super) fn is_ordinary_name(&self, name: Name) -> bool {
        matches!(
            self.words[name.index()],
            Word::Name | Word::Builtin(BuiltinName::Function(_))
        )
    }

    /// The built-in that a name has in any version.
    #[inline]
    pub(super) fn builtin(&mut self, name: Name) -> Option<BuiltinName> {
        if let Word::Builtin(builtin) = self.words[name.index()] {
            return Some(builtin);
        }
        let builtin = builtins::lookup(self.module.names.text(name))?;
        self.words[name.index()] = Word::Builtin(builtin);
        Some(builtin)
    }

    /// The type that the current token names.
    #[inline]
    pub(super) fn named_type(&mut self) -> Option<Type> {
        match self.word() {
            Word::Type(ty) => Some(ty),
            Word::Name | Word::ReservedName | Word::Builtin(_) => {
                match self.scopes.find(self.token.name) {
                    Some(binding) => match binding.symbol {
                        Symbol::Type(ty) => Some(ty),
                        _ => None,
                    },
                    None => self.builtin_struct(self.token.name),
                }
            }
            _ => None,
        }
    }

    /// Reads a type's name, which for `unsigned int` is two words.
    #[inline]
    pub(super) fn advance_past_type(&mut self, ty: Type) -> Token {
        let name = self.advance();
        if ty == Type::U32 {
            self.finish_unsigned_int(name);
        }
        name
    }

    #[inline(never)]
    fn finish_unsigned_int(&mut self, name: Token) {
        if self.text(name.name) == "unsigned" {
            match self.word() {
                Word::Type(Type::I32) => _ = self.advance(),
                _ => self.error(name.span, "`unsigned` must be followed by `int`"),
            }
        }
    }

    fn builtin_struct(&mut self, name: Name) -> Option<Type> {
        if self.is_ordinary_name(name) {
            return None;
        }
        match self.builtin(name)? {
            builtin @ BuiltinName::Struct(definition) if builtin.is_visible(&self.language) => {
                let module = &mut self.module;
                Some(definition.declare(&self.language, &mut module.names, &mut module.types))
            }
            _ => None,
        }
    }

    /// Parses something that lies `levels` deeper than what holds it.
    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        levels: u32,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.nesting + levels > MAX_NESTING {
            self.give_up_on_nesting(self.token.span);
            return Err(SyntaxError);
        }
        self.nesting += levels;
        let result = parse(self);
        self.nesting -= levels;
        result
    }

    #[cold]
    pub(super) fn give_up_on_nesting(&mut self, span: Span) {
        let message = format!("statements and expressions nest more than {MAX_NESTING} deep");
        self.error(span, message);
        self.give_up();
    }

    /// Skips the rest of the shader, and reports nothing more.
    pub(super) fn give_up(&mut self) {
        self.has_given_up = true;
        self.move_to(self.tokens.len() - 1);
    }

    /// Parses `( ... )`. After a syntax error inside, it goes on from the `)` if there is one.
    pub(super) fn parenthesised<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        let opening = self.position;
        self.expect(TokenKind::LeftParen)?;
        if let Ok(inside) = parse(self)
            && self.expect(TokenKind::RightParen).is_ok()
        {
            return Ok(Some(inside));
        }
        let mut depth = 0;
        for (position, token) in self.tokens.iter().enumerate().skip(opening) {
            match token.kind {
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen if depth == 1 => {
                    while self.position <= position && !self.at(TokenKind::End) {
                        self.advance();
                    }
                    return Ok(None);
                }
                TokenKind::RightParen => depth -= 1,
                TokenKind::LeftBrace | TokenKind::RightBrace => break,
                _ => {}
            }
        }
        Err(SyntaxError)
    }

    /// Skips past the next `;` or braced group, or up to the `}` that closes the enclosing one.
    #[cold]
    pub(super) fn recover(&mut self) {
        let mut depth = 0;
        loop {
            match self.token.kind {
                TokenKind::End => return,
                TokenKind::RightBrace if depth == 0 => return,
                TokenKind::LeftBrace => depth += 1,
                TokenKind::RightBrace => depth -= 1,
                _ => {}
            }
            let skipped = self.advance().kind;
            let ends = matches!(skipped, TokenKind::Semicolon | TokenKind::RightBrace);
            if depth == 0 && ends && !self.eat_keyword(Keyword::Else) {
                return;
            }
        }
    }
}
