//! Telling what an identifier is in the current language: a name, a keyword or a type.

use tepui_ir::{Const, Type};
use tepui_source::Name;

use super::Checker;
use super::report::Role;
use super::scope::Symbol;
use super::words::{self, Keyword, Meaning, QualifierWord};
use crate::builtins::{self, BuiltinName};
use crate::token::{Token, TokenKind};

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
}
