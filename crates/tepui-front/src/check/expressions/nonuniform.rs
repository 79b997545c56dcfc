//! `nonuniformEXT`. Whichever way the source says it, the IR says it of an index.

use tepui_ir::{AddressSpace, ArrayLength, Intrinsic, Opaque, Type};
use tepui_source::Span;

use crate::check::Checker;
use crate::check::cursor::Parsed;
use crate::language::Extension;
use crate::token::TokenKind;
use crate::tree::{Expr, ExprId, ExprKind, Traits};

impl Checker<'_> {
    /// Parses `nonuniformEXT(...)`.
    pub(super) fn nonuniform_constructor(&mut self) -> Parsed<ExprId> {
        let start = self.advance().span;
        self.expect(TokenKind::LeftParen)?;
        let operand = self.assignment_expression()?;
        self.expect(TokenKind::RightParen)?;
        let ty = self.type_of(operand);
        if self.is_resource(ty) {
            self.mark_indices(operand);
        } else if ty.is_scalar_or_vector() && !self.is_constant(operand) {
            return Ok(self.nonuniform_value(operand, self.span_from(start)));
        } else if ty != Type::ERROR && !self.is_constant(operand) {
            self.tree[operand].traits |= Traits::IS_NONUNIFORM;
        }
        Ok(operand)
    }

    fn nonuniform_value(&mut self, operand: ExprId, span: Span) -> ExprId {
        let Expr { ty, precision, .. } = self.tree[operand];
        let marked = self.intrinsic(Intrinsic::NonUniform, ty, &[operand], span);
        if marked != ExprId::ERROR {
            self.tree[marked].precision = precision;
            self.tree[marked].traits -= Traits::IS_NONUNIFORM;
        }
        marked
    }

    /// Whether this is a handle or a block, or an array of them.
    fn is_resource(&self, ty: Type) -> bool {
        let types = &self.module.types;
        types.contents(ty).has_opaque
            || types
                .as_struct(types.innermost(ty))
                .is_some_and(|one| one.is_block)
    }

    fn mark_indices(&mut self, resource: ExprId) {
        match self.tree[resource].kind {
            ExprKind::Combine(texture, sampler) => {
                self.mark_indices(texture);
                self.mark_indices(sampler);
            }
            ExprKind::Index(whole, index) => {
                let marked = self.nonuniform_value(index, self.tree[index].span);
                self.tree[resource].kind = ExprKind::Index(whole, marked);
                self.mark_indices(whole);
            }
            ExprKind::Part(whole, _) => self.mark_indices(whole),
            ExprKind::Local(_) => self.tree.has_nonuniform_parameter = true,
            _ => {}
        }
    }

    /// An index into `whole`, marked if it picks a resource by what is declared `nonuniformEXT`.
    #[inline]
    pub(super) fn resource_index(&mut self, whole: ExprId, index: ExprId) -> ExprId {
        match self.tree[index].traits.contains(Traits::IS_NONUNIFORM)
            && self.is_resource(self.type_of(whole))
        {
            true => self.nonuniform_value(index, self.tree[index].span),
            false => index,
        }
    }

    /// Leaves the length of an array of resources to the application, if the shader may.
    pub(super) fn make_unsized(&mut self, array: ExprId) -> bool {
        use AddressSpace::{StorageBlock, Uniform, UniformBlock};
        let ExprKind::Global(id) = self.tree[array].kind else {
            return false;
        };
        let (global, types) = (&mut self.module.globals[id.index()], &mut self.module.types);
        let is_counter = types.as_opaque(types.innermost(global.ty)) == Some(Opaque::AtomicCounter);
        let may = matches!(global.space, Uniform | UniformBlock | StorageBlock)
            && !is_counter
            && self.language.has(Extension::ExtNonuniformQualifier);
        if may {
            global.ty = types.array(types.part(global.ty, 0), ArrayLength::Runtime);
        }
        may
    }
}
