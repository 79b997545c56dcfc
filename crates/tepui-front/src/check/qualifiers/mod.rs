//! The qualifiers before a declaration, as written. Each kind of declaration says which it takes.

mod layout;
mod layout_key;
mod raw;

pub(super) use layout::LayoutItem;
pub(super) use layout_key::LayoutKey;
use smallvec::SmallVec;
use tepui_ir::{Opaque, Precision, Qualifier, Qualifiers, Stage, Type};
use tepui_source::Span;

use super::classify::Word;
use super::cursor::Parsed;
use super::report::Role;
use super::words::{QualifierWord, Storage};
use super::{Checker, PACK_420_OR_ES};
use crate::language::Extension;
use crate::token::TokenKind;

pub(super) const INTERPOLATION_FLAGS: Qualifier =
    (Qualifier::SMOOTH.union(Qualifier::FLAT)).union(Qualifier::NOPERSPECTIVE);
pub(super) const AUXILIARY_FLAGS: Qualifier =
    (Qualifier::CENTROID.union(Qualifier::SAMPLE)).union(Qualifier::PATCH);
pub(super) const MEMORY_FLAGS: Qualifier = (Qualifier::COHERENT.union(Qualifier::VOLATILE))
    .union(Qualifier::RESTRICT.union(Qualifier::READONLY))
    .union(Qualifier::WRITEONLY)
    .union(Qualifier::ANY_COHERENT.union(Qualifier::NONPRIVATE));

#[derive(Clone, Debug, Default)]
pub(super) struct Qualification {
    /// None if there is no qualifier.
    pub span: Span,
    pub is_const: bool,
    pub storage: Option<Storage>,
    pub flags: Qualifier,
    pub precision: Precision,
    pub layout: SmallVec<[LayoutItem; 2]>,
    /// `subroutine`, and the types in its parentheses.
    pub subroutine: Option<Vec<Type>>,
    /// An index into [`tepui_ir::RawSpirv::decorations`].
    pub decorations: Option<u16>,
    /// An index into [`tepui_ir::RawSpirv::instructions`].
    pub instruction: Option<u32>,
    /// Whether it has a `spirv_execution_mode`, which is a whole declaration.
    pub states_mode: bool,
}

impl Qualification {
    /// The last layout qualifier with this key, which overrides the others.
    pub fn find(&self, key: LayoutKey) -> Option<LayoutItem> {
        self.layout
            .iter()
            .rev()
            .find(|item| item.key == key)
            .copied()
    }

    /// `nonuniformEXT`, if it is there. It may qualify whatever an invocation has for itself.
    fn nonuniform(&self) -> Qualifier {
        match self.storage {
            Some(Storage::Uniform | Storage::Buffer | Storage::Shared) => Qualifier::empty(),
            _ => self.flags & Qualifier::NONUNIFORM,
        }
    }

    /// The place of a layout qualifier, or else of them all.
    pub fn span_of(&self, key: LayoutKey) -> Span {
        self.find(key).map_or(self.span, |item| item.span)
    }
}

/// What a kind of declaration may have, besides a precision.
#[derive(Clone, Copy)]
pub(super) struct Accepted {
    /// The declaration, as a sentence names it.
    pub what: &'static str,
    pub is_const: bool,
    /// Whether the caller sees to the storage qualifier.
    pub storage: bool,
    pub subroutine: bool,
    pub flags: Qualifier,
    /// Flags that mean nothing here, but that glslc accepts.
    pub idle_flags: Qualifier,
    pub layout: fn(LayoutKey) -> bool,
}

impl Accepted {
    pub const fn nothing(what: &'static str) -> Accepted {
        Accepted {
            what,
            is_const: false,
            storage: false,
            subroutine: false,
            flags: Qualifier::empty(),
            idle_flags: Qualifier::empty(),
            layout: |_| false,
        }
    }

    pub const fn stored(
        what: &'static str,
        flags: Qualifier,
        layout: fn(LayoutKey) -> bool,
    ) -> Accepted {
        Accepted {
            storage: true,
            flags,
            layout,
            ..Accepted::nothing(what)
        }
    }

    pub const fn with_idle(self, idle_flags: Qualifier) -> Accepted {
        Accepted { idle_flags, ..self }
    }
}

/// Where a qualifier stands in the order that versions before GLSL 4.20 insist on.
fn rank(word: QualifierWord) -> Option<u8> {
    match word {
        QualifierWord::Flag(Qualifier::PRECISE) => Some(1),
        QualifierWord::Flag(Qualifier::INVARIANT) => Some(2),
        QualifierWord::Flag(flag) if INTERPOLATION_FLAGS.contains(flag) => Some(3),
        QualifierWord::Flag(flag) if AUXILIARY_FLAGS.contains(flag) => Some(4),
        QualifierWord::Const => Some(5),
        QualifierWord::Storage(_) => Some(6),
        QualifierWord::Precision(_) => Some(7),
        QualifierWord::Flag(_)
        | QualifierWord::Layout
        | QualifierWord::Subroutine
        | QualifierWord::Raw(_) => None,
    }
}

impl Checker<'_> {
    #[inline(always)]
    pub(super) fn qualification(&mut self) -> Parsed<Qualification> {
        let mut all = Qualification::default();
        if let Word::Qualifier(_) = self.word() {
            self.parse_qualifiers(&mut all)?;
        }
        Ok(all)
    }

    #[inline(never)]
    fn parse_qualifiers(&mut self, all: &mut Qualification) -> Parsed<()> {
        const LAST_BEFORE_LAYOUT: u8 = 3;
        let start = self.token.span;
        let mut highest = 0;
        while let Word::Qualifier(word) = self.word() {
            let token = self.advance();
            let is_misplaced = match (word, rank(word)) {
                (QualifierWord::Layout, _) => {
                    highest > LAST_BEFORE_LAYOUT || !all.layout.is_empty()
                }
                (_, rank) => rank.is_some_and(|rank| rank < highest),
            };
            let is_free = self.language.has(Extension::ExtGpuShader4)
                && matches!(word, QualifierWord::Flag(_));
            if is_misplaced && !is_free && !self.language.allows(&PACK_420_OR_ES) {
                let reason = PACK_420_OR_ES.why_not(&self.language);
                self.error(
                    token.span,
                    format!("`{}` in this position {reason}", self.text(token.name)),
                );
            }
            highest = highest.max(rank(word).unwrap_or(0));
            if let Some(kind) = self.add_qualifier(all, word)? {
                self.error(
                    token.span,
                    format!("a declaration can have only one {kind}"),
                );
            }
        }
        all.span = self.span_from(start);
        Ok(())
    }

    /// Gives the kind of qualifier, if this is a second one of it.
    fn add_qualifier(
        &mut self,
        all: &mut Qualification,
        word: QualifierWord,
    ) -> Parsed<Option<String>> {
        let (is_second, kind) = match word {
            QualifierWord::Const => (std::mem::replace(&mut all.is_const, true), "`const`"),
            QualifierWord::Storage(Storage::Out) if all.storage == Some(Storage::In) => {
                self.error_unless_vulkan(self.previous, "`in out` is written `inout`");
                all.storage = Some(Storage::InOut);
                return Ok(None);
            }
            QualifierWord::Storage(Storage::Out)
                if all.storage == Some(Storage::Varying)
                    && self.language.stage == Stage::Fragment
                    && self.language.has(Extension::ExtGpuShader4) =>
            {
                all.storage = Some(Storage::Out);
                return Ok(None);
            }
            QualifierWord::Storage(storage) => {
                (all.storage.replace(storage).is_some(), "storage qualifier")
            }
            QualifierWord::Precision(precision) => (
                std::mem::replace(&mut all.precision, precision) != Precision::None,
                "precision",
            ),
            QualifierWord::Flag(flag) => {
                let earlier = all.flags;
                all.flags |= flag;
                if INTERPOLATION_FLAGS.contains(flag) {
                    (
                        earlier.intersects(INTERPOLATION_FLAGS),
                        "interpolation qualifier",
                    )
                } else if AUXILIARY_FLAGS.contains(flag) {
                    (
                        earlier.intersects(AUXILIARY_FLAGS),
                        "of `centroid`, `sample` and `patch`",
                    )
                } else {
                    let is_repeated = (earlier - MEMORY_FLAGS).contains(flag);
                    return Ok(is_repeated.then(|| format!("`{}`", flag.keyword())));
                }
            }
            QualifierWord::Layout => return self.layout_qualifier(all).map(|()| None),
            QualifierWord::Raw(word) => return self.raw_qualifier(word, all).map(|()| None),
            QualifierWord::Subroutine => {
                let types = self.subroutine_types()?;
                (all.subroutine.replace(types).is_some(), "`subroutine`")
            }
        };
        Ok(is_second.then(|| kind.to_owned()))
    }

    fn subroutine_types(&mut self) -> Parsed<Vec<Type>> {
        let mut types = Vec::new();
        if !self.eat(TokenKind::LeftParen) {
            return Ok(types);
        }
        loop {
            let ty = self.named_type();
            let name = self.expect_name()?;
            match ty.map(|ty| self.module.types.as_opaque(ty)) {
                Some(Some(Opaque::Subroutine(_))) => {}
                Some(_) => self.error(
                    name.span,
                    format!("`{}` is not a subroutine type", self.text(name.name)),
                ),
                None => self.undeclared(name, Role::Type),
            }
            types.push(ty.unwrap_or(Type::ERROR));
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::RightParen).map(|()| types);
            }
        }
    }

    /// Reports each qualifier that a declaration may not have.
    #[inline]
    pub(super) fn check_qualifiers(&mut self, all: &Qualification, accepted: &Accepted) {
        if all.span.is_none() {
            return;
        }
        self.refuse_decorations(all, accepted);
        self.check_keywords(all, accepted);
    }

    /// For a declaration that has nowhere to keep them.
    #[inline]
    pub(super) fn refuse_decorations(&mut self, all: &Qualification, accepted: &Accepted) {
        if all.decorations.is_some() {
            self.error(
                all.span,
                format!("`spirv_decorate` on {} is not supported", accepted.what),
            );
        }
    }

    fn check_keywords(&mut self, all: &Qualification, accepted: &Accepted) {
        let mut refuse = |span, keyword: &str| {
            self.error(
                span,
                format!("`{keyword}` cannot qualify {}", accepted.what),
            );
        };
        if all.is_const && !accepted.is_const {
            refuse(all.span, "const");
        }
        if let Some(storage) = all.storage.filter(|_| !accepted.storage) {
            refuse(all.span, storage.keyword());
        }
        if all.subroutine.is_some() && !accepted.subroutine {
            refuse(all.span, "subroutine");
        }
        if all.instruction.is_some() && !accepted.subroutine {
            refuse(all.span, "spirv_instruction");
        }
        if all.states_mode {
            refuse(all.span, "spirv_execution_mode");
        }
        for flag in all.flags - accepted.flags - accepted.idle_flags - all.nonuniform() {
            refuse(all.span, &flag.keyword());
        }
        for item in all
            .layout
            .iter()
            .filter(|item| !(accepted.layout)(item.key))
        {
            refuse(item.span, &item.key.name());
        }
        for flag in all.flags & accepted.idle_flags {
            self.error_unless_vulkan(
                all.span,
                format!("`{}` cannot qualify {}", flag.keyword(), accepted.what),
            );
        }
    }

    /// Checks the qualifiers, and gives those that are accepted, but for the precision.
    pub(super) fn accept_qualifiers(
        &mut self,
        all: &Qualification,
        accepted: &Accepted,
    ) -> Qualifiers {
        self.check_keywords(all, accepted);
        let mut qualifiers = Qualifiers::default();
        qualifiers.flags = all.flags & accepted.flags | all.nonuniform();
        qualifiers.decorations = all.decorations;
        for item in all.layout.iter().filter(|item| (accepted.layout)(item.key)) {
            match item.key {
                LayoutKey::Id(id) => qualifiers.write(id, item.value),
                LayoutKey::Packing(packing) => qualifiers.packing = Some(packing),
                LayoutKey::Format(format) => qualifiers.format = Some(format),
                _ => {}
            }
        }
        qualifiers
    }
}
