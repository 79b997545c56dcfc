//! The table of macros, and `#define` and `#undef`.

use std::fmt::Write;
use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use tepui_source::{Diagnostic, Name, Names, Span};

use super::limits::MAX_PARAMETERS;
use super::predefined::may_be_predefined;
use super::reader::Preprocessor;
use crate::token::{Token, TokenFlags, TokenKind};

type Parameters = SmallVec<[Name; 4]>;

pub struct Macro {
    /// Its name in the `#define`.
    pub span: Span,
    /// `None` without parentheses.
    pub parameters: Option<Parameters>,
    /// Its tokens in [`Macros::bodies`].
    pub body: Range<usize>,
    pub body_span: Span,
    /// It is being expanded, so that its name stands for itself.
    pub is_active: bool,
}

/// What a name is to the preprocessor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Plain,
    /// It is spelled like a predefined macro, which it may be.
    Reserved,
    /// An index in [`Macros::definitions`].
    Macro(u32),
}

#[derive(Default)]
pub struct Macros {
    /// What `#define` and `#undef` have made of each name.
    by_name: Vec<Option<Meaning>>,
    /// None is ever removed, so that a macro can be undefined in its own arguments.
    pub definitions: Vec<Macro>,
    pub bodies: Vec<Token>,
}

impl Macros {
    #[inline]
    pub fn meaning(&self, name: Name, names: &Names) -> Meaning {
        match self.by_name.get(name.index()) {
            Some(&Some(meaning)) => meaning,
            _ if may_be_predefined(names.bytes(name)) => Meaning::Reserved,
            _ => Meaning::Plain,
        }
    }

    /// Whether the shader has never defined `name`, nor has the compiler. `spelling` starts with it.
    #[inline(always)]
    pub fn is_plain(&self, name: Name, spelling: &[u8]) -> bool {
        !matches!(self.by_name.get(name.index()), Some(Some(_))) && !may_be_predefined(spelling)
    }

    fn set(&mut self, name: Name, meaning: Meaning) {
        if name.index() >= self.by_name.len() {
            self.by_name.resize(2 * name.index().max(128), None);
        }
        self.by_name[name.index()] = Some(meaning);
    }

    /// Two definitions are the same if they differ only in the amount of white space.
    fn are_same(&self, old: &Macro, new: &Macro) -> bool {
        let tokens = |of: &Macro| {
            let body = self.bodies[of.body.clone()].iter();
            body.map(|token| (token.kind, token.name, token.flags))
        };
        old.parameters == new.parameters && tokens(old).eq(tokens(new))
    }
}

impl Preprocessor<'_> {
    pub(super) fn is_defined(&self, name: Name) -> bool {
        match self.macros.meaning(name, self.names) {
            Meaning::Macro(_) => true,
            Meaning::Reserved => self.predefined(name).is_some(),
            Meaning::Plain => false,
        }
    }

    /// Reads the options' macros as a file of `#define`s, so that they have places.
    pub(super) fn define_from_options(&mut self) {
        let mut seen = FxHashSet::default();
        let mut text = String::new();
        for (head, body) in self.options.defines.iter().rev() {
            if seen.insert(head.split('(').next()) {
                let line = format!("{head} {body}").replace(['\r', '\n'], " ");
                // The last space keeps a final backslash from continuing the line.
                let _ = writeln!(text, "#define {line} ");
            }
        }
        if !text.is_empty() && !self.has_stopped() {
            self.open("<command line>", text.as_bytes(), Span::NONE);
        }
    }

    pub(super) fn define(&mut self, line: &[Token]) {
        let name = line[0];
        if name.kind != TokenKind::Identifier {
            return self.report_expected("a macro's name", name);
        }
        if !self.may_change(name) {
            return;
        }
        let mut rest = &line[1..];
        let mut parameters = None;
        if rest[0].kind == TokenKind::LeftParen && !rest[0].flags.contains(TokenFlags::SPACED) {
            let Some(list) = self.read_parameters(&mut rest) else {
                return;
            };
            parameters = Some(list);
        }
        let body = &rest[..rest.len() - 1];
        if !self.is_valid_body(body, parameters.is_some()) {
            return;
        }
        let definition = Macro {
            span: name.span,
            body: self.store_body(body, parameters.as_deref().unwrap_or_default()),
            body_span: rest[0].span.to(body.last().unwrap_or(&rest[0]).span),
            parameters,
            is_active: false,
        };
        self.check_redefinition(name, &definition);
        let index = self.macros.definitions.len() as u32;
        self.macros.definitions.push(definition);
        self.macros.set(name.name, Meaning::Macro(index));
    }

    pub(super) fn undefine(&mut self) {
        if let Some(name) = self.read_macro_name("#undef")
            && self.may_change(name)
        {
            self.macros.set(name.name, Meaning::Plain);
        }
    }

    /// Reports a name that is not the shader's to define or undefine.
    fn may_change(&mut self, name: Token) -> bool {
        let message = match self.word(name) {
            text @ ("defined" | "__LINE__" | "__FILE__" | "__VERSION__") => {
                format!("`{text}` cannot be defined or undefined")
            }
            text if text.starts_with("GL_") && !self.may_define_reserved => {
                format!("`{text}` is reserved, like all macros that start with `GL_`")
            }
            _ => return true,
        };
        self.error(name.span, message);
        false
    }

    /// Reads from `(` to `)`.
    fn read_parameters(&mut self, rest: &mut &[Token]) -> Option<Parameters> {
        let mut parameters = Parameters::new();
        if rest[1].kind == TokenKind::RightParen {
            *rest = &rest[2..];
            return Some(parameters);
        }
        loop {
            let name = rest[1];
            if name.kind != TokenKind::Identifier {
                self.report_expected("a parameter's name", name);
                return None;
            }
            if parameters.contains(&name.name) {
                let message = format!("two parameters are named {}", self.describe(name));
                self.error(name.span, message);
                return None;
            }
            if parameters.len() == MAX_PARAMETERS {
                let message = format!("a macro has at most {MAX_PARAMETERS} parameters");
                self.error(name.span, message);
                return None;
            }
            parameters.push(name.name);
            *rest = &rest[2..];
            if rest[0].kind == TokenKind::RightParen {
                *rest = &rest[1..];
                return Some(parameters);
            }
            if rest[0].kind != TokenKind::Comma {
                self.report_expected("`,` or `)`", rest[0]);
                return None;
            }
        }
    }

    fn is_valid_body(&mut self, body: &[Token], has_parameters: bool) -> bool {
        let mut ends = body.first().into_iter().chain(body.last());
        if let Some(paste) = ends.find(|token| token.kind == TokenKind::HashHash) {
            self.error(paste.span, "`##` needs a token on each side");
            return false;
        }
        // glslc objects to a `#` only where the macro is used.
        if has_parameters
            && !self.options.spirv
            && let Some(hash) = body.iter().find(|token| token.kind == TokenKind::Hash)
        {
            self.error(hash.span, "GLSL has no `#` operator");
            return false;
        }
        true
    }

    fn store_body(&mut self, body: &[Token], parameters: &[Name]) -> Range<usize> {
        let bodies = &mut self.macros.bodies;
        if bodies.is_empty() {
            bodies.reserve(256);
            self.macros.definitions.reserve(32);
        }
        let start = bodies.len();
        bodies.extend(body.iter().map(|&token| {
            let parameter = parameters.iter().position(|&name| name == token.name);
            match parameter.filter(|_| token.kind == TokenKind::Identifier) {
                Some(index) => Token {
                    flags: token.flags | TokenFlags::PARAMETER,
                    name: Name::from_index(index),
                    ..token
                },
                None => token,
            }
        }));
        if let Some(first) = bodies.get_mut(start) {
            first.flags.remove(TokenFlags::SPACED);
        }
        start..bodies.len()
    }

    fn check_redefinition(&mut self, name: Token, new: &Macro) {
        let Meaning::Macro(index) = self.macros.meaning(name.name, self.names) else {
            return;
        };
        let old = &self.macros.definitions[index as usize];
        if !self.macros.are_same(old, new) {
            let message = format!("{} is defined again, differently", self.describe(name));
            let error = Diagnostic::error(name.span, message)
                .with_label(old.span, "the earlier definition is here")
                .with_help("`#undef` it first");
            self.report(error);
        }
    }
}
