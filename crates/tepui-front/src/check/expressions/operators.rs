//! The type rules of operators.

use tepui_ir::{Alu, Intrinsic, Scalar, Type};
use tepui_source::{Diagnostic, Span};

use crate::check::words::SHADER4;
use crate::check::{ARRAY_VALUES, Checker};
use crate::language::{Availability, version_name};
use crate::token::{Token, TokenKind};
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Traits};

const INTEGER_OPERATORS: Availability = SHADER4;

/// What a binary operator makes of its operands.
#[derive(Clone, Copy)]
pub(super) struct Typing {
    pub result: Type,
    /// What both operands convert to. Those of a shift, and aggregates, stay as they are.
    pub operands: Option<Scalar>,
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn unary(&mut self, operator: Token, operand: ExprId, span: Span) -> ExprId {
        let ty = self.read(operand);
        if operator.kind == TokenKind::Minus && self.as_cooperative(ty).is_some() {
            return self.intrinsic(Intrinsic::MatrixNeg, ty, &[operand], span);
        }
        let (alu, fits) = match operator.kind {
            TokenKind::Bang => (Alu::Not, ty == Type::BOOL),
            TokenKind::Tilde => {
                self.require(&INTEGER_OPERATORS, "`~`", operator.span);
                (Alu::Not, ty.is_integer())
            }
            _ => (Alu::Neg, ty.is_numeric() && !ty.is_bool()),
        };
        if !fits {
            return self.unfit_operand(operator, ty);
        }
        self.require_arithmetic(ty, operator.span);
        let precision = self.tree[operand].operand_precision();
        let kind = match operator.kind {
            // It changes nothing, but is no longer a variable.
            TokenKind::Plus => ExprKind::Convert(operand),
            _ => ExprKind::Unary(alu, operand),
        };
        let result = self.pure_operation(Expr::leaf(kind, ty, precision, span), &[operand]);
        if let (ExprKind::Const(_, literal), ExprKind::Const(_, spelling)) =
            (self.tree[operand].kind, &mut self.tree[result].kind)
        {
            *spelling = literal;
        }
        result
    }

    #[cold]
    pub(super) fn unfit_operand(&mut self, operator: Token, ty: Type) -> ExprId {
        if ty != Type::ERROR {
            let symbol = operator.kind.punctuation();
            let message = format!("`{symbol}` cannot be applied to `{}`", self.spell(ty));
            self.error(operator.span, message);
        }
        ExprId::ERROR
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        operator: Token,
        left: ExprId,
        right: ExprId,
    ) -> ExprId {
        if !(self.type_of(left).is_numeric() && self.type_of(right).is_numeric()) {
            let span = self.span_between(left, right);
            let special = self.reference_arithmetic(op, left, right, span);
            if let Some(result) = special.or_else(|| self.matrix_arithmetic(op, left, right, span))
            {
                return result;
            }
        }
        let Some(typing) = self.binary_typing(op, operator, left, right) else {
            return ExprId::ERROR;
        };
        let span = self.span_between(left, right);
        let (left, right) = match typing.operands {
            Some(scalar) => (self.convert(left, scalar), self.convert(right, scalar)),
            None => (left, right),
        };
        let precision = match op {
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => self.tree[left].precision,
            _ => self.highest_precision(&[left, right]),
        };
        let mut expr = Expr::leaf(
            ExprKind::Binary(op, left, right),
            typing.result,
            precision,
            span,
        );
        if matches!(op, BinaryOp::Div | BinaryOp::Mod) && typing.result.is_integer() {
            expr.traits |= Traits::IS_GUARDED;
        }
        if !self.type_of(left).is_numeric() {
            expr.cost = u8::MAX;
        }
        self.pure_operation(expr, &[left, right])
    }

    /// Reports operands that do not fit.
    #[inline]
    pub(super) fn binary_typing(
        &mut self,
        op: BinaryOp,
        operator: Token,
        left: ExprId,
        right: ExprId,
    ) -> Option<Typing> {
        use BinaryOp::*;
        let types = (self.read(left), self.read(right));
        self.require_arithmetic(types.0, operator.span);
        if matches!(op, Mod | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor) {
            let what = format_args!("`{}`", operator.kind.punctuation());
            self.require(&INTEGER_OPERATORS, what, operator.span);
        }
        let typing = match op {
            Add | Sub | Mul | Div => self.arithmetic_typing(op, types),
            Mod | BitAnd | BitOr | BitXor => {
                (self.arithmetic_typing(op, types)).filter(|typing| typing.result.is_integer())
            }
            ShiftLeft | ShiftRight => shift_typing(types),
            Less | Greater | LessEqual | GreaterEqual => (self.arithmetic_typing(op, types))
                .filter(|typing| typing.result.is_scalar())
                .map(|typing| Typing {
                    result: Type::BOOL,
                    ..typing
                }),
            Equal | NotEqual => self.equality_typing(types, operator.span),
            And | Or | Xor | Sequence => (types == (Type::BOOL, Type::BOOL)).then_some(Typing {
                result: Type::BOOL,
                operands: None,
            }),
        };
        if typing.is_none() {
            self.unfit_operands(op, operator, types);
        }
        typing
    }

    #[inline]
    fn arithmetic_typing(&self, op: BinaryOp, (left, right): (Type, Type)) -> Option<Typing> {
        let scalar = (self.common_scalar(left, right)).filter(|&s| s != Scalar::Bool)?;
        let (left, right) = (left.with_component(scalar), right.with_component(scalar));
        let result = if right.is_scalar() {
            left
        } else if left.is_scalar() {
            right
        } else if op == BinaryOp::Mul && left.is_matrix() {
            let product = Type::matrix(scalar, right.columns(), left.width());
            (left.columns() == right.width()).then_some(product)?
        } else if op == BinaryOp::Mul && right.is_matrix() {
            (left.width() == right.width()).then_some(left.with_width(right.columns()))?
        } else {
            (left == right).then_some(left)?
        };
        Some(Typing {
            result,
            operands: Some(scalar),
        })
    }

    fn equality_typing(&mut self, (left, right): (Type, Type), span: Span) -> Option<Typing> {
        let ty = self.common_type(left, right)?;
        let contents = self.module.types.contents(ty);
        if contents.has_array {
            self.require(&ARRAY_VALUES, "comparing arrays", span);
        }
        (ty != Type::VOID && ty != Type::ERROR && !contents.has_opaque && !contents.has_special)
            .then_some(Typing {
                result: Type::BOOL,
                operands: ty.component(),
            })
    }

    #[cold]
    fn unfit_operands(&mut self, op: BinaryOp, operator: Token, (left, right): (Type, Type)) {
        if left == Type::ERROR || right == Type::ERROR {
            return;
        }
        let message = format!(
            "`{}` cannot be applied to `{}` and `{}`",
            operator.kind.punctuation(),
            self.spell(left),
            self.spell(right)
        );
        let mut diagnostic = Diagnostic::error(operator.span, message);
        let is_ordering = matches!(
            op,
            BinaryOp::Less | BinaryOp::Greater | BinaryOp::LessEqual | BinaryOp::GreaterEqual
        );
        if op == BinaryOp::Mod && (left.is_float() || right.is_float()) {
            diagnostic = diagnostic.with_help("use `mod` for floats");
        } else if is_ordering && left == right && left.is_vector() {
            diagnostic = diagnostic.with_help("compare vectors with `lessThan` and its kin");
        } else if left.is_numeric()
            && right.is_numeric()
            && self.common_scalar(left, right).is_none()
        {
            let version = self.language.version;
            let version = version_name(version.number, version.is_es());
            diagnostic = diagnostic.with_note(format!("{version} converts neither to the other"));
        }
        self.report(diagnostic);
    }

    /// Reads what must be a `bool`.
    pub(in crate::check) fn condition(&mut self, expr: ExprId) -> ExprId {
        self.coerce(expr, Type::BOOL, "a condition")
    }

    #[inline(never)]
    pub(super) fn conditional(&mut self, condition: ExprId, yes: ExprId, no: ExprId) -> ExprId {
        let span = self.span_between(condition, no);
        let condition = self.condition(condition);
        let types = (self.read(yes), self.read(no));
        if types.0 == Type::ERROR || types.1 == Type::ERROR {
            return ExprId::ERROR;
        }
        let Some(ty) = self.common_type(types.0, types.1) else {
            let (first, second) = (self.spell(types.0), self.spell(types.1));
            let message = format!("the two results of `?:` differ: `{first}` and `{second}`");
            return self.invalid(self.span_between(yes, no), message);
        };
        if self.module.types.contents(ty).has_opaque {
            let message = format!("`?:` cannot choose a `{}`", self.spell(ty));
            return self.invalid(self.span_between(yes, no), message);
        }
        if self.module.types.as_array(ty).is_some() {
            self.require(&ARRAY_VALUES, "choosing an array with `?:`", span);
        }
        if self.type_of(condition) == Type::ERROR {
            return ExprId::ERROR;
        }
        let [yes, no] = [yes, no].map(|arm| ty.component().map_or(arm, |s| self.convert(arm, s)));
        let kind = ExprKind::Conditional(condition, yes, no);
        let expr = Expr::leaf(kind, ty, self.highest_precision(&[yes, no]), span);
        self.pure_operation(expr, &[condition, yes, no])
    }

    /// The comma operator.
    pub(super) fn sequence(&mut self, left: ExprId, right: ExprId) -> ExprId {
        let (span, ty) = (self.span_between(left, right), self.read(right));
        if self.read(left) == Type::ERROR || ty == Type::ERROR {
            return ExprId::ERROR;
        }
        let types = &self.module.types;
        if types.contents(ty).has_opaque || types.contents(self.type_of(left)).has_opaque {
            return self.invalid(span, "an opaque handle cannot be an operand of `,`");
        }
        let precision = self.tree[right].operand_precision();
        let expr = Expr::leaf(
            ExprKind::Binary(BinaryOp::Sequence, left, right),
            ty,
            precision,
            span,
        );
        match self.language.at_least(430, 300) {
            true => self.operation(expr, &[left, right]),
            false if self.language.is_es() => self.pure_operation(expr, &[left, right]),
            // It may initialise a constant there, but is no array's length.
            false => self.foldable_operation(expr, &[left, right], |_, _| None),
        }
    }
}

fn shift_typing((value, count): (Type, Type)) -> Option<Typing> {
    let fits = count.is_scalar() || count.width() == value.width();
    (fits && value.is_integer() && count.is_integer()).then_some(Typing {
        result: value,
        operands: None,
    })
}
