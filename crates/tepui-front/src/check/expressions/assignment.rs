//! Assignments, `++` and `--`, and what may be written.

use tepui_ir::{AddressSpace, ArrayLength, Builtin, GlobalId, Precision, Qualifier, Stage, Type};
use tepui_source::{Diagnostic, Span};

use super::swizzle::repeats_component;
use crate::check::{ARRAY_VALUES, Checker};
use crate::token::{Token, TokenKind};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, LocalId, Traits, Usage};

impl Checker<'_> {
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        operator: Token,
        target: ExprId,
        source: ExprId,
    ) -> ExprId {
        let (span, ty) = (self.span_between(target, source), self.type_of(target));
        if !self.write(target) {
            return ExprId::ERROR;
        }
        let source = match op {
            None => self.coerce(source, ty, "the assigned value"),
            Some(op) if self.module.types.as_special(ty).is_some() => {
                return self.special_assignment(op, operator, target, source);
            }
            Some(op) => self.compound_source(op, operator, target, source),
        };
        if self.module.types.as_array(ty).is_some() {
            self.require(&ARRAY_VALUES, "assigning an array", operator.span);
        }
        self.update(
            ExprKind::Assign(op, target, source),
            &[target, source],
            span,
        )
    }

    /// The initialiser of an array that is declared a second time.
    pub(in crate::check) fn assign_initialiser(
        &mut self,
        target: ExprId,
        source: ExprId,
    ) -> ExprId {
        self.write(target);
        self.update(
            ExprKind::Assign(None, target, source),
            &[target, source],
            self.tree[target].span,
        )
    }

    /// `a += b` as `a = a + b`, which is the same only if finding `a` changes nothing.
    fn special_assignment(
        &mut self,
        op: BinaryOp,
        operator: Token,
        target: ExprId,
        source: ExprId,
    ) -> ExprId {
        if self.tree[target].traits.contains(Traits::HAS_EFFECTS) {
            let message = "a compound assignment to a reference or matrix that is found with \
                           side effects is not supported";
            return self.invalid(self.tree[target].span, message);
        }
        let value = self.binary(op, operator, target, source);
        self.assignment(None, operator, target, value)
    }

    fn compound_source(
        &mut self,
        op: BinaryOp,
        operator: Token,
        target: ExprId,
        source: ExprId,
    ) -> ExprId {
        self.tolerate_write_only(target);
        let Some(typing) = self.binary_typing(op, operator, target, source) else {
            return ExprId::ERROR;
        };
        if typing.result != self.type_of(target) {
            let message = format!(
                "`{}` gives `{}` here, which cannot be stored in `{}`",
                operator.kind.punctuation(),
                self.spell(typing.result),
                self.spell(self.type_of(target))
            );
            return self.invalid(operator.span, message);
        }
        typing
            .operands
            .map_or(source, |scalar| self.convert(source, scalar))
    }

    /// `++` or `--`.
    #[inline(never)]
    pub(super) fn step(
        &mut self,
        operator: Token,
        target: ExprId,
        span: Span,
        is_postfix: bool,
    ) -> ExprId {
        let ty = self.read(target);
        if !ty.is_numeric() || ty.is_bool() {
            return self.unfit_operand(operator, ty);
        }
        if !self.write(target) {
            return ExprId::ERROR;
        }
        let op = match operator.kind {
            TokenKind::PlusPlus => BinaryOp::Add,
            _ => BinaryOp::Sub,
        };
        if is_postfix {
            return self.update(ExprKind::Postfix(op, target), &[target], span);
        }
        let one = self.module.constants.splat(ty.with_width(1), 1.0);
        let one = self.constant(one, Precision::None, span);
        self.update(ExprKind::Assign(Some(op), target, one), &[target], span)
    }

    /// An expression that writes its first operand.
    pub(super) fn update(&mut self, kind: ExprKind, operands: &[ExprId], span: Span) -> ExprId {
        let target = &self.tree[operands[0]];
        let mut expr = Expr::leaf(kind, target.ty, target.precision, span);
        expr.traits = Traits::HAS_EFFECTS;
        self.operation(expr, operands)
    }

    /// Checks that an expression may be written, and notes that it is.
    pub(super) fn write(&mut self, target: ExprId) -> bool {
        let Expr { ty, span, .. } = self.tree[target];
        if ty == Type::ERROR {
            return false;
        }
        let Err((fault, declared)) = self.try_write(target) else {
            return true;
        };
        let diagnostic = Diagnostic::error(span, format!("cannot write to {fault}"));
        self.report(diagnostic.with_label(declared, "declared here"));
        false
    }

    /// An error says what the target is, and where that is declared.
    fn try_write(&mut self, target: ExprId) -> Result<(), (String, Span)> {
        let plain = |fault: &str| Err((fault.to_owned(), Span::NONE));
        let ty = self.type_of(target);
        if !ty.is_numeric() {
            let types = &self.module.types;
            if types.contents(ty).has_opaque {
                return plain("an opaque handle, or to what holds one");
            }
            if let Some((_, ArrayLength::Implicit | ArrayLength::Runtime)) = types.as_array(ty) {
                return plain("an array that has no length");
            }
        }
        let (mut expr, mut outer) = (target, target);
        loop {
            match self.tree[expr].kind {
                ExprKind::Local(local) => return self.try_write_local(local),
                ExprKind::Global(global) => return self.try_write_global(global, outer),
                ExprKind::Const(..) => return plain("a constant"),
                ExprKind::Dereference(_) => return Ok(()),
                ExprKind::Swizzle(_, lanes) if repeats_component(lanes) => {
                    return plain("a swizzle that repeats a component");
                }
                ExprKind::Part(whole, index) => {
                    if let Some(definition) = self.module.types.as_struct(self.type_of(whole))
                        && let member = &definition.members[index as usize]
                        && member.qualifiers.flags.contains(Qualifier::READONLY)
                    {
                        let (fault, declared) = (
                            format!("`{}`, which is `readonly`", self.text(member.name)),
                            member.span,
                        );
                        // glslc does not look behind a reference.
                        if let ExprKind::Dereference(_) = self.tree[whole].kind {
                            self.warning(self.tree[target].span, format!("this writes to {fault}"));
                            return Ok(());
                        }
                        return Err((fault, declared));
                    }
                }
                _ => {}
            }
            match self.tree[expr].whole() {
                Some(whole) => (outer, expr) = (expr, whole),
                None => return plain("this, which is not a variable"),
            }
        }
    }

    fn try_write_local(&mut self, id: LocalId) -> Result<(), (String, Span)> {
        self.tree[id].usage |= Usage::IS_WRITTEN;
        let local = &self.tree[id];
        let fault = if local.usage.contains(Usage::IS_CONST) {
            "which is `const`"
        } else if !local.ty.is_numeric() && self.module.types.contents(local.ty).has_opaque {
            "which holds an opaque handle"
        } else {
            return Ok(());
        };
        Err((format!("`{}`, {fault}", self.text(local.name)), local.span))
    }

    /// `outer` is the expression around the variable, or else the variable.
    fn try_write_global(&mut self, id: GlobalId, outer: ExprId) -> Result<(), (String, Span)> {
        self.module.global_mut(id).is_written = true;
        let global = self.module.global(id);
        let fault = match global.space {
            AddressSpace::Input => "which is an input",
            AddressSpace::ShaderRecord => "which is in the shader record",
            AddressSpace::HitAttribute if self.language.stage != Stage::Intersection => {
                "but in an intersection shader"
            }
            AddressSpace::TaskPayload if self.language.stage != Stage::Task => {
                "but in a task shader"
            }
            space if space.is_read_only() => "which is a uniform",
            _ if self.global_usage[id.index()].contains(Usage::IS_CONST) => "which is `const`",
            AddressSpace::Output
                if self.language.stage == Stage::TessControl
                    && self.module.is_per_vertex(global)
                    && !self.is_indexed_by_invocation(outer) =>
            {
                "but at the index `gl_InvocationID`"
            }
            _ => return Ok(()),
        };
        let (name, declared) = match (
            self.tree[outer].kind,
            self.module.types.as_struct(global.ty),
        ) {
            (ExprKind::Part(_, index), Some(block)) if global.name.is_none() => {
                let member = &block.members[index as usize];
                (member.name, member.span)
            }
            _ => (global.name, global.span),
        };
        Err((format!("`{}`, {fault}", self.text(name)), declared))
    }

    fn is_indexed_by_invocation(&self, expr: ExprId) -> bool {
        let ExprKind::Index(_, index) = self.tree[expr].kind else {
            return false;
        };
        matches!(self.tree[index].kind, ExprKind::Global(global)
            if self.module.global(global).builtin == Some(Builtin::InvocationId))
    }
}
