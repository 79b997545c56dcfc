//! Array dimensions, and the lengths of arrays that are declared without one.

use smallvec::SmallVec;
use tepui_ir::{AddressSpace, ArrayLength, GlobalId, Qualifier, Struct, Type};
use tepui_source::{Name, Span};

use super::Declarator;
use crate::builtins::BuiltinVariable;
use crate::check::Checker;
use crate::check::cursor::Parsed;
use crate::check::scope::Symbol;
use crate::language::{Availability, Extension};
use crate::token::TokenKind;
use crate::tree::{ExprId, ExprKind, LocalId};

const ARRAYS_OF_ARRAYS: Availability =
    Availability::since(430, 310).or(&[Extension::ArbArraysOfArrays]);

/// An array whose length follows from its highest constant index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::check) enum ImplicitArray {
    Local(LocalId),
    Global(GlobalId),
    Member(GlobalId, u32),
}

impl Checker<'_> {
    /// Parses any `[n]`, and gives the array of `element` that they make.
    #[inline]
    pub(in crate::check) fn array_dimensions(&mut self, element: Type) -> Parsed<Type> {
        match self.at(TokenKind::LeftBracket) {
            true => self.array_type(element),
            false => Ok(element),
        }
    }

    fn array_type(&mut self, mut ty: Type) -> Parsed<Type> {
        let start = self.token.span;
        let mut lengths = SmallVec::<[Option<ArrayLength>; 2]>::new();
        while self.eat(TokenKind::LeftBracket) {
            lengths.push(match self.at(TokenKind::RightBracket) {
                true => Some(ArrayLength::Implicit),
                false => self
                    .assignment_expression()
                    .map(|length| self.array_length(length))?,
            });
            self.expect(TokenKind::RightBracket)?;
        }
        let span = self.span_from(start);
        if lengths.len() > 1 || self.module.types.as_array(ty).is_some() {
            self.require(&ARRAYS_OF_ARRAYS, "an array of arrays", span);
        }
        if ty == Type::VOID {
            self.error(span, "there are no arrays of `void`");
            return Ok(Type::ERROR);
        }
        for length in lengths.into_iter().rev() {
            let Some(length) = length.filter(|_| ty != Type::ERROR) else {
                return Ok(Type::ERROR);
            };
            ty = self.module.types.array(ty, length);
            ty = self.within_limits(ty, span);
        }
        Ok(ty)
    }

    fn array_length(&mut self, expr: ExprId) -> Option<ArrayLength> {
        let specialised = (self.tree[expr].as_const())
            .filter(|&length| self.module.constants.is_specialised(length))
            .and_then(|length| {
                let default = self.default_value(length)?;
                Some((length, self.module.constants.as_integer(default)?))
            });
        let number = match specialised {
            Some((_, default)) => default,
            None => self.require_integer(expr, "the length of an array")?,
        };
        if !(1..=i32::MAX.into()).contains(&number) {
            self.error(
                self.tree[expr].span,
                format!("an array cannot have the length {number}"),
            );
            return None;
        }
        let default = number as u32;
        Some(
            specialised.map_or(ArrayLength::Literal(default), |(length, _)| {
                ArrayLength::Specialised { length, default }
            }),
        )
    }

    /// The element of an array that has no length yet.
    pub(super) fn implicit_element(&self, ty: Type) -> Option<Type> {
        match self.module.types.as_array(ty)? {
            (element, ArrayLength::Implicit) => Some(element),
            _ => None,
        }
    }

    /// Reports a type of which a dimension has no length.
    #[inline]
    pub(super) fn require_lengths(&mut self, mut ty: Type, span: Span) {
        while let Some((element, length)) = self.module.types.as_array(ty) {
            if length == ArrayLength::Implicit {
                return self.error(span, "this array needs a length");
            }
            ty = element;
        }
    }

    /// The same, but that desktop GLSL may take the outermost from the indices.
    #[inline]
    pub(super) fn require_lengths_of_variable(&mut self, ty: Type, span: Span) {
        let element = self.implicit_element(ty).filter(|_| {
            !self.language.is_es() || self.language.has(Extension::ExtNonuniformQualifier)
        });
        self.require_lengths(element.unwrap_or(ty), span);
    }

    /// `declared`, where each missing length is that of the same dimension of `given`.
    pub(in crate::check) fn with_lengths_of(&mut self, declared: Type, given: Type) -> Type {
        let types = &self.module.types;
        let (Some(declared_array), Some(given_array)) =
            (types.as_array(declared), types.as_array(given))
        else {
            return declared;
        };
        let length = match declared_array.1 {
            ArrayLength::Implicit => given_array.1,
            written => written,
        };
        let element = self.with_lengths_of(declared_array.0, given_array.0);
        self.module.types.array(element, length)
    }

    /// Notes that an array without a length needs at least this one.
    pub(in crate::check) fn grow_implicit_array(&mut self, array: ExprId, length: u32, span: Span) {
        let (key, name) = match (self.tree[array].kind, self.tree[self.tree.root(array)].kind) {
            (ExprKind::Local(local), _) => (ImplicitArray::Local(local), Name::NONE),
            (ExprKind::Global(global), _) => (
                ImplicitArray::Global(global),
                self.module.global(global).name,
            ),
            (ExprKind::Part(block, index), ExprKind::Global(global))
                if self
                    .module
                    .types
                    .as_struct(self.type_of(block))
                    .is_some_and(|s| s.is_block) =>
            {
                let name = self.members_of(self.type_of(block))[index as usize].name;
                (ImplicitArray::Member(global, index), name)
            }
            _ => return,
        };
        self.check_builtin_length(name, length, span);
        let needed = self.implicit_lengths.entry(key).or_default();
        *needed = length.max(*needed);
    }

    pub(super) fn check_builtin_length(&mut self, name: Name, length: u32, span: Span) {
        let limit = BuiltinVariable::from_name(self.text(name))
            .and_then(|v| v.max_length(&self.options.limits));
        if let Some(limit) = limit.filter(|&limit| length > limit) {
            self.error(
                span,
                format!("`{}` can have at most {limit} elements", self.text(name)),
            );
        }
    }

    /// Takes a second declaration of an array of this scope that has no length yet, if it is one.
    pub(super) fn redeclared_array(&mut self, declarator: Declarator) -> Option<ImplicitArray> {
        let (element, ArrayLength::Literal(_) | ArrayLength::Implicit) =
            self.module.types.as_array(declarator.ty)?
        else {
            return None;
        };
        let (array, earlier) = match self.scopes.find_here(declarator.name)?.symbol {
            Symbol::Local(local) => (ImplicitArray::Local(local), self.tree[local].ty),
            Symbol::Global(global) => {
                (ImplicitArray::Global(global), self.module.global(global).ty)
            }
            _ => return None,
        };
        (self.implicit_element(earlier)? == element).then(|| {
            self.resize(array, declarator.ty, declarator.span);
            array
        })
    }

    /// Gives a variable its length, which must hold the indices that it has had.
    pub(super) fn resize(&mut self, array: ImplicitArray, ty: Type, span: Span) {
        let needed = self.implicit_lengths.get(&array).copied().unwrap_or(0);
        if let Some(length) = self
            .module
            .types
            .part_count(ty)
            .filter(|&length| length < needed)
        {
            let message = format!(
                "this makes the length {length}, but the index {} is already in use",
                needed - 1
            );
            self.error(span, message);
        }
        self.check_size(ty, span);
        match array {
            ImplicitArray::Local(local) => self.tree[local].ty = ty,
            ImplicitArray::Global(global) => self.module.global_mut(global).ty = ty,
            ImplicitArray::Member(..) => {}
        }
    }

    /// Gives every array that still has no length the least that its indices allow.
    pub(in crate::check) fn settle_implicit_lengths(&mut self) {
        for local in (0..self.tree.locals.len()).map(LocalId::new) {
            if let Some(ty) = self.settled(
                ImplicitArray::Local(local),
                self.tree[local].ty,
                self.tree[local].span,
            ) {
                self.tree[local].ty = ty;
            }
        }
        for id in self.module.global_ids() {
            let global = self.module.global(id);
            let (span, declared) = (global.span, global.ty);
            let mut ty = self.with_settled_members(id, declared);
            if let Some(settled) = self.settled(ImplicitArray::Global(id), ty, span) {
                self.module.global_mut(id).qualifiers.flags |= Qualifier::IMPLICIT_LENGTH;
                ty = settled;
            }
            self.module.global_mut(id).ty = ty;
        }
    }

    fn settled(&mut self, array: ImplicitArray, ty: Type, span: Span) -> Option<Type> {
        let element = self.implicit_element(ty)?;
        let length = self.implicit_lengths.get(&array).copied().unwrap_or(1);
        let ty = self
            .module
            .types
            .array(element, ArrayLength::Literal(length));
        self.check_size(ty, span);
        Some(ty)
    }

    fn with_settled_members(&mut self, global: GlobalId, ty: Type) -> Type {
        if !(self.members_of(ty).iter()).any(|member| self.implicit_element(member.ty).is_some()) {
            return ty;
        }
        if let Some((element, length)) = self.module.types.as_array(ty) {
            let element = self.with_settled_members(global, element);
            return self.module.types.array(element, length);
        }
        let Some(mut block): Option<Struct> = self.module.types.as_struct(ty).cloned() else {
            return ty;
        };
        let needs_indices = self.module.global(global).space == AddressSpace::StorageBlock
            && !self.language.is_vulkan();
        for (index, member) in block.members.iter_mut().enumerate() {
            let array = ImplicitArray::Member(global, index as u32);
            if let Some(ty) = self.settled(array, member.ty, member.span) {
                if needs_indices && !self.implicit_lengths.contains_key(&array) {
                    let message = "this array needs a length or a constant index, \
                        since it is not the last member of its block";
                    self.error(member.span, message);
                }
                member.ty = ty;
                member.qualifiers.flags |= Qualifier::IMPLICIT_LENGTH;
            }
        }
        self.lay_out(
            &mut block,
            self.module.global(global).space,
            self.module.global(global).qualifiers,
        );
        self.module.types.add_struct(block)
    }
}
