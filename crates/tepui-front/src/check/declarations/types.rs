//! Type specifiers, structs, and lists of members.

use tepui_ir::{Member, Opaque, Precision, Qualifier, Qualifiers, Struct, Type, TypeData};
use tepui_source::{Name, Span};

use super::Declarator;
use crate::check::cursor::{Parsed, SyntaxError};
use crate::check::qualifiers::{Accepted, Qualification};
use crate::check::report::Role;
use crate::check::scope::Symbol;
use crate::check::words::Keyword;
use crate::check::{Checker, Word};
use crate::language::Availability;
use crate::token::TokenKind;

/// How deep arrays and structs may nest in a type.
const MAX_TYPE_DEPTH: u32 = 64;
/// How many members a type may have at all depths, with each array counted once.
const MAX_TYPE_FIELDS: u32 = 65_536;
/// How many scalars, vectors and matrices a variable outside a block may hold.
const MAX_VARIABLE_LEAVES: u64 = 1 << 24;
/// Past this many members, a hash map finds one by its name.
const MAX_SCANNED_MEMBERS: usize = 32;

impl Checker<'_> {
    /// A type's name or a struct's definition, and any dimensions after it.
    pub(in crate::check) fn type_specifier(&mut self) -> Parsed<Type> {
        let element = match self.named_type() {
            Some(ty) => {
                self.advance_past_type(ty);
                ty
            }
            None if self.word() == Word::Keyword(Keyword::Struct) => {
                self.nested(1, Self::struct_definition)?
            }
            None if self.word() == Word::Keyword(Keyword::CooperativeMatrix) => {
                self.nested(1, Self::cooperative_type)?
            }
            None if self.word() == Word::Keyword(Keyword::RawType) => {
                self.nested(1, Self::raw_type)?
            }
            None => self.unknown_type()?,
        };
        if !self.at(TokenKind::LeftBracket) {
            return Ok(element);
        }
        self.require(
            &Availability::since(120, 100),
            "a dimension after a type",
            self.token.span,
        );
        self.array_dimensions(element)
    }

    #[cold]
    fn unknown_type(&mut self) -> Parsed<Type> {
        if !self.word().is_name() {
            return Err(self.expected(format_args!("a type")));
        }
        let name = self.advance();
        match self.scopes.find(name.name) {
            Some(binding) => {
                let message = format!("`{}` is not a type", self.text(name.name));
                self.conflict(name.span, message, binding.span);
            }
            None => self.undeclared(name, Role::Type),
        }
        match self.word().is_name() || self.at(TokenKind::LeftBracket) {
            true => Ok(Type::ERROR),
            false => Err(SyntaxError),
        }
    }

    fn struct_definition(&mut self) -> Parsed<Type> {
        const MEMBER: Accepted = Accepted {
            flags: Qualifier::PRECISE,
            ..Accepted::nothing("a member of a struct")
        };
        let keyword = self.advance();
        let (name, span) = match self.at(TokenKind::LeftBrace) {
            true => (Name::NONE, keyword.span),
            false => self.expect_name().map(|name| (name.name, name.span))?,
        };
        let members = self.members(|this, qualification, member| {
            this.require_lengths(member.ty, member.span);
            let innermost = this.module.types.innermost(member.ty);
            if let Some(Opaque::AtomicCounter | Opaque::Subroutine(_) | Opaque::RayQuery) =
                this.module.types.as_opaque(innermost)
            {
                this.error(
                    member.span,
                    format!("a struct cannot hold `{}`", this.spell(innermost)),
                );
            }
            this.check_spelling(member.name, member.span);
            let qualification = this.without_promises(qualification, member.ty);
            this.accept_qualifiers(&qualification, &MEMBER)
        })?;
        let ty = self.add_struct(Struct {
            name,
            span,
            members,
            is_block: false,
        });
        if !name.is_none() {
            self.declare(name, span, Symbol::Type(ty));
        }
        Ok(ty)
    }

    /// `{ members }`. `qualify` checks each, and gives its qualifiers but for the precision.
    pub(super) fn members(
        &mut self,
        mut qualify: impl FnMut(&mut Self, &Qualification, Declarator) -> Qualifiers,
    ) -> Parsed<Vec<Member>> {
        self.expect(TokenKind::LeftBrace)?;
        let mut members = Vec::new();
        loop {
            if self.member_line(&mut members, &mut qualify).is_err() {
                self.recover();
            }
            if matches!(self.token.kind, TokenKind::RightBrace | TokenKind::End) {
                return self.expect(TokenKind::RightBrace).map(|()| members);
            }
        }
    }

    fn member_line(
        &mut self,
        members: &mut Vec<Member>,
        qualify: &mut dyn FnMut(&mut Self, &Qualification, Declarator) -> Qualifiers,
    ) -> Parsed<()> {
        let qualification = self.qualification()?;
        if self.word() == Word::Keyword(Keyword::Struct) && self.language.version.number != 110 {
            self.error(
                self.token.span,
                "a struct cannot be defined inside a struct or block",
            );
        }
        let ty = self.type_specifier()?;
        loop {
            let name = self.expect_name()?;
            let declarator = self.declarator(name, ty)?;
            let mut qualifiers = qualify(self, &qualification, declarator);
            qualifiers.precision =
                self.declared_precision(&qualification, declarator.ty, declarator.span);
            members.push(Member {
                name: declarator.name,
                span: declarator.span,
                ty: declarator.ty,
                qualifiers,
                builtin: None,
            });
            if !self.eat(TokenKind::Comma) {
                return self.expect_semicolon();
            }
        }
    }

    /// Also reports members that share a name.
    pub(super) fn add_struct(&mut self, definition: Struct) -> Type {
        let (span, count) = (definition.span, definition.members.len());
        let ty = self.module.types.add_struct(definition);
        for index in 0..count as u32 {
            let Member { name, span, .. } = *self.member_of(ty, index);
            if count > MAX_SCANNED_MEMBERS {
                self.member_indices.entry((ty, name)).or_insert(index);
            }
            if let Some(first) = self.find_member(ty, name).filter(|&first| first != index) {
                let message = format!("there is already a member named `{}`", self.text(name));
                self.conflict(span, message, self.member_of(ty, first).span);
            }
        }
        self.within_limits(ty, span)
    }

    /// The members of a struct or block, or of an array of them. Other types have none.
    pub(in crate::check) fn members_of(&self, ty: Type) -> &[Member] {
        let types = &self.module.types;
        (types.as_struct(types.innermost(ty))).map_or(&[], |definition| &definition.members)
    }

    fn member_of(&self, ty: Type, index: u32) -> &Member {
        &self.members_of(ty)[index as usize]
    }

    pub(in crate::check) fn find_member(&self, ty: Type, name: Name) -> Option<u32> {
        let members = &self.module.types.as_struct(ty)?.members;
        if members.len() > MAX_SCANNED_MEMBERS {
            return self.member_indices.get(&(ty, name)).copied();
        }
        let position = members.iter().position(|member| member.name == name)?;
        Some(position as u32)
    }

    /// Gives the type, unless a walk over it would cost too much.
    pub(super) fn within_limits(&mut self, ty: Type, span: Span) -> Type {
        let contents = self.module.types.contents(ty);
        if contents.depth > MAX_TYPE_DEPTH {
            self.error(
                span,
                format!("arrays and structs nest more than {MAX_TYPE_DEPTH} deep in this type"),
            );
        } else if contents.fields > MAX_TYPE_FIELDS {
            self.error(
                span,
                format!("this type has more than {MAX_TYPE_FIELDS} members at all depths"),
            );
        } else {
            return ty;
        }
        Type::ERROR
    }

    /// Refuses a variable that no GPU could hold.
    #[inline]
    pub(super) fn check_size(&mut self, ty: Type, span: Span) {
        if !ty.is_numeric() && self.leaves(ty) > MAX_VARIABLE_LEAVES {
            let message = format!(
                "this variable holds more than {MAX_VARIABLE_LEAVES} scalars, vectors and matrices"
            );
            self.error(span, message);
        }
    }

    /// As [`tepui_ir::Contents::leaves`], with the default of a specialised length.
    fn leaves(&self, ty: Type) -> u64 {
        let types = &self.module.types;
        match (types.contents(ty).leaves, types.data(ty)) {
            (u32::MAX, Some(TypeData::Array(element, length))) => self
                .leaves(*element)
                .saturating_mul(length.for_layout().max(1).into()),
            (u32::MAX, Some(TypeData::Struct(definition))) => definition
                .members
                .iter()
                .fold(0, |sum, member| sum.saturating_add(self.leaves(member.ty))),
            (leaves, _) => leaves.into(),
        }
    }

    /// A type and its `;`: a struct's definition, or the default offset of atomic counters.
    pub(super) fn empty_declaration(&mut self, qualification: &Qualification, ty: Type) {
        const EMPTY: Accepted = Accepted {
            is_const: true,
            ..Accepted::stored("a declaration without a name", Qualifier::all(), |_| true)
        };
        let span = self.previous;
        if self.module.types.as_opaque(ty) == Some(Opaque::AtomicCounter) {
            return self.default_counter_offset(qualification, span);
        }
        self.check_qualifiers(qualification, &EMPTY);
        if self.language.is_es() {
            self.require_lengths(ty, span);
        }
        if qualification.precision != Precision::None {
            self.declared_precision(qualification, ty, span);
        }
        if self.module.types.as_struct(ty).is_none() && ty != Type::ERROR {
            self.warning(span, "this declares nothing");
        }
    }
}
