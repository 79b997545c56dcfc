//! The parameters of a function.

use smallvec::SmallVec;
use tepui_ir::layout::Layout;
use tepui_ir::{AddressSpace, Direction, Opaque, Param, Qualifier, Type};
use tepui_source::Name;

use crate::check::cursor::Parsed;
use crate::check::qualifiers::{Accepted, MEMORY_FLAGS, Qualification};
use crate::check::words::{Keyword, Storage};
use crate::check::{Checker, Word};
use crate::language::Availability;
use crate::token::TokenKind;
use crate::tree::{Local, Usage};

pub(super) const RAW_FLAGS: Qualifier =
    Qualifier::SPIRV_BY_REFERENCE.union(Qualifier::SPIRV_LITERAL);

pub(super) type Parameters = SmallVec<[(Local, Direction); 6]>;

impl Checker<'_> {
    pub(super) fn parameters(&mut self) -> Parsed<Parameters> {
        let mut parameters = Parameters::new();
        self.eat_void_list();
        if !self.at(TokenKind::RightParen) {
            parameters.push(self.parameter()?);
            while self.eat(TokenKind::Comma) {
                parameters.push(self.parameter()?);
            }
        }
        Ok(parameters)
    }

    fn parameter(&mut self) -> Parsed<(Local, Direction)> {
        let qualification = self.qualification()?;
        let start = self.token.span;
        if self.word() == Word::Keyword(Keyword::Struct) && self.language.at_least(u16::MAX, 300) {
            self.error(start, "a struct cannot be defined in a parameter");
        }
        let ty = self.type_specifier()?;
        let (name, span, mut ty) = match self.word().is_name() {
            true => {
                let name = self.advance();
                (name.name, name.span, self.array_dimensions(ty)?)
            }
            false => (Name::NONE, self.span_from(start), ty),
        };
        if ty == Type::VOID {
            self.error(span, "a parameter cannot be `void`");
            ty = Type::ERROR;
        }
        self.require_lengths(ty, span);
        self.check_size(ty, span);
        let qualification = self.without_promises(&qualification, ty);
        let direction = self.direction(&qualification, ty);
        let local = Local {
            name,
            span,
            ty,
            precision: self.declared_precision(&qualification, ty, span),
            flags: qualification.flags,
            usage: if qualification.is_const {
                Usage::IS_CONST
            } else {
                Usage::empty()
            },
        };
        Ok((local, direction))
    }

    /// Checks the qualifiers of a parameter.
    fn direction(&mut self, qualification: &Qualification, ty: Type) -> Direction {
        let (direction, is_direction) = match qualification.storage {
            Some(Storage::Out) => (Direction::Out, true),
            Some(Storage::InOut) => (Direction::InOut, true),
            storage => (Direction::In, storage == Some(Storage::In)),
        };
        // A ray query is the caller's own, whichever way it is said to pass.
        let direction = if self.is_ray_query(ty) {
            Direction::In
        } else {
            direction
        };
        let types = &self.module.types;
        let is_array = types.as_array(ty).is_some();
        let is_image = matches!(
            types.as_opaque(types.innermost(ty)),
            Some(Opaque::Storage(_))
        );
        if direction != Direction::In && types.contents(ty).has_opaque {
            self.error(
                qualification.span,
                "an opaque handle can only be an `in` parameter",
            );
        }
        if direction != Direction::In && is_array {
            self.require(
                &Availability::since(120, 100),
                "an array as an `out` parameter",
                qualification.span,
            );
        }
        let accepted = Accepted {
            is_const: direction == Direction::In,
            storage: is_direction,
            flags: Qualifier::PRECISE
                | RAW_FLAGS
                | if is_image {
                    MEMORY_FLAGS
                } else {
                    Qualifier::empty()
                },
            ..Accepted::nothing("this parameter")
        };
        self.check_qualifiers(qualification, &accepted);
        direction
    }

    pub(super) fn param(&self, &(local, direction): &(Local, Direction)) -> Param {
        let ty = match direction {
            Direction::In if self.is_ray_query(local.ty) => {
                local.ty.pointer(AddressSpace::Private, Layout::NONE)
            }
            Direction::In if self.module.types.contents(local.ty).has_opaque => {
                local.ty.pointer(AddressSpace::Uniform, Layout::NONE)
            }
            Direction::In => local.ty,
            Direction::Out | Direction::InOut => local.ty.local_pointer(),
        };
        Param {
            name: local.name,
            ty,
            direction,
            precision: local.precision,
            flags: local.flags,
        }
    }
}
