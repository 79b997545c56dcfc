//! Expressions on buffer references: their members, casts and arithmetic.

use tepui_ir::layout::{Layout, align_up};
use tepui_ir::{ArrayLength, Intrinsic, LayoutId, Precision, Scalar, Type};
use tepui_source::Span;

use crate::check::Checker;
use crate::language::{Availability, Extension};
use crate::tree::{BinaryOp, Callee, Expr, ExprId, ExprKind, Traits};

const ADDRESS: Type = Type::scalar(Scalar::U64);
const HALVES: Type = Type::vector(Scalar::U32, 2);
const ARITHMETIC: Availability = Availability::extension(&[Extension::ExtBufferReference2]);
const AS_HALVES: Availability = Availability::extension(&[Extension::ExtBufferReferenceUvec2]);

impl Checker<'_> {
    pub(super) fn is_reference(&self, expr: ExprId) -> bool {
        self.module.types.as_reference(self.type_of(expr)).is_some()
    }

    /// The block that a reference points to. Anything else stays as it is.
    #[inline]
    pub(super) fn dereferenced(&mut self, expr: ExprId) -> ExprId {
        let Expr { ty, span, .. } = self.tree[expr];
        let Some(reference) = self.module.types.as_reference(ty) else {
            return expr;
        };
        let Some(block) = reference.block else {
            return self.invalid(span, format!("`{}` has no members yet", self.spell(ty)));
        };
        self.read(expr);
        let mut block = Expr::leaf(ExprKind::Dereference(expr), block, Precision::None, span);
        block.traits = Traits::IS_GUARDED;
        self.operation(block, &[expr])
    }

    /// A constructor that makes a reference, or takes one.
    pub(super) fn cast_address(&mut self, to: Type, arguments: &[ExprId], span: Span) -> ExprId {
        let &[argument] = arguments else {
            return self.invalid(
                span,
                format!("`{}` is made from one address", self.spell(to)),
            );
        };
        let from = self.read(argument);
        let is_address =
            |ty| ty == ADDRESS || ty == HALVES || self.module.types.as_reference(ty).is_some();
        if from == Type::ERROR {
            return ExprId::ERROR;
        } else if !is_address(from) || !is_address(to) {
            let message = format!(
                "`{}` cannot be made from `{}`",
                self.spell(to),
                self.spell(from)
            );
            return self.invalid(span, message);
        } else if from == HALVES || to == HALVES {
            self.require(&AS_HALVES, "a reference as a `uvec2`", span);
        }
        self.cast(to, argument, span)
    }

    /// A constant address stays one through every cast, which is how a shader takes a block's size.
    fn cast(&mut self, to: Type, mut address: ExprId, span: Span) -> ExprId {
        if let ExprKind::Call(index) = self.tree[address].kind
            && let call = self.tree.calls[index as usize]
            && let Callee::Builtin(builtin) = call.callee
            && builtin.intrinsic() == Some(Intrinsic::CastAddress)
            && let original = self.tree.arguments[call.arguments.range().start].expr
            && self.type_of(original) == ADDRESS
            && self.tree[original].as_const().is_some()
            && to != HALVES
        {
            address = original;
        }
        match self.type_of(address) == to && self.tree[address].as_const().is_some() {
            true => address,
            false => self.intrinsic(Intrinsic::CastAddress, to, &[address], span),
        }
    }

    /// `accelerationStructureEXT(address)`, which only a built-in function can take.
    pub(super) fn structure_at(&mut self, ty: Type, arguments: &[ExprId], span: Span) -> ExprId {
        let &[address] = arguments else {
            return self.invalid(span, "an acceleration structure is made from one address");
        };
        let wanted = if self.type_of(address).is_vector() {
            HALVES
        } else {
            ADDRESS
        };
        let address = self.coerce(address, wanted, "an address");
        self.operation(
            Expr::leaf(ExprKind::Convert(address), ty, Precision::None, span),
            &[address],
        )
    }

    /// A sum or difference with a reference in it. `None` where the operands do not fit.
    pub(super) fn reference_arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let is_count = |ty: Type| ty.is_scalar() && ty.is_integer();
        let types = (self.type_of(left), self.type_of(right));
        let ty = match op {
            BinaryOp::Add if is_count(types.0) && self.is_reference(right) => types.1,
            BinaryOp::Add | BinaryOp::Sub if is_count(types.1) && self.is_reference(left) => {
                types.0
            }
            BinaryOp::Sub if types.0 == types.1 && self.is_reference(left) => types.0,
            _ => return None,
        };
        self.require(&ARITHMETIC, "arithmetic on a reference", span);
        self.read(if types.0 == ty { right } else { left });
        let Some(stride) = self.stride_of(ty) else {
            return Some(
                self.invalid(span, format!("`{}` has no size to step by", self.spell(ty))),
            );
        };
        let [left, right] = [left, right].map(|operand| match self.is_reference(operand) {
            true => self.cast(ADDRESS, operand, span),
            false => self.with_bytes(BinaryOp::Mul, operand, Scalar::U64, stride),
        });
        let expr = Expr::leaf(
            ExprKind::Binary(op, left, right),
            ADDRESS,
            Precision::None,
            span,
        );
        let address = self.pure_operation(expr, &[left, right]);
        Some(match types.0 == types.1 {
            true => self.with_bytes(BinaryOp::Div, address, Scalar::I64, stride),
            false => self.cast(ty, address, span),
        })
    }

    fn with_bytes(&mut self, op: BinaryOp, operand: ExprId, scalar: Scalar, bytes: u64) -> ExprId {
        let (ty, span) = (Type::scalar(scalar), self.tree[operand].span);
        let (operand, bytes) = (
            self.convert(operand, scalar),
            self.module.constants.splat_bits(ty, bytes),
        );
        let bytes = self.constant(bytes, Precision::None, span);
        let expr = Expr::leaf(
            ExprKind::Binary(op, operand, bytes),
            ty,
            Precision::None,
            span,
        );
        self.pure_operation(expr, &[operand, bytes])
    }

    /// Where the block's last member ends, rounded up to the reference's alignment.
    fn stride_of(&self, ty: Type) -> Option<u64> {
        let types = &self.module.types;
        let reference = types.as_reference(ty)?;
        let last = types.as_struct(reference.block?)?.members.last()?;
        if let Some((_, ArrayLength::Runtime)) = types.as_array(last.ty) {
            return None;
        }
        let size = Layout::new(reference.packing)
            .of_block_member(last)
            .extent(types, last.ty)
            .size;
        let end = u64::from(last.qualifiers.get(LayoutId::Offset)?).saturating_add(size);
        Some(align_up(end, reference.alignment.into()))
    }
}
