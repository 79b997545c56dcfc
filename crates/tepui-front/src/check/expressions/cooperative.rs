//! Cooperative matrices: their type, and all that computes with them.

use tepui_ir::{
    AddressSpace, ConstData, CooperativeMatrix, Intrinsic, ModeFlags, Op, Precision, Scalar,
    Special, Type,
};
use tepui_source::Span;

use crate::check::Checker;
use crate::check::cursor::Parsed;
use crate::token::TokenKind;
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, Passing};

/// How tightly `>` binds, which ends the last parameter of the type.
const COMPARISON_BINDING: u8 = 8;
/// The place of the use in [`CooperativeMatrix::shape`].
const USE: usize = 3;

impl Checker<'_> {
    /// Parses `coopmat<type, scope, rows, columns, use>`.
    pub(in crate::check) fn cooperative_type(&mut self) -> Parsed<Type> {
        let start = self.advance().span;
        self.expect(TokenKind::Less)?;
        let component = self.type_specifier()?;
        let mut shape = Vec::new();
        for _ in 0..=USE {
            self.expect(TokenKind::Comma)?;
            let expr = self.binary_expression(COMPARISON_BINDING)?;
            let is_integer = matches!(self.type_of(expr), Type::I32 | Type::U32);
            // Equal numbers of either sign give one type.
            shape.push(match self.known_integer(expr) {
                Some(number) => u32::try_from(number)
                    .ok()
                    .map(|number| self.module.constants.u32(number)),
                None => self.tree[expr].as_const().filter(|_| is_integer),
            });
        }
        self.expect(TokenKind::Greater)?;
        self.module.modes.flags |= ModeFlags::VULKAN_MEMORY_MODEL;
        let component = component
            .component()
            .filter(|_| component.is_scalar() && !component.is_bool());
        let (Some(component), &[Some(scope), Some(rows), Some(columns), Some(usage)]) =
            (component, &shape[..])
        else {
            self.error(
                self.span_from(start),
                "`coopmat` needs a scalar type of number, and four constant integers",
            );
            return Ok(Type::ERROR);
        };
        let shape = [scope, rows, columns, usage];
        Ok(self
            .module
            .types
            .special(Special::Matrix(CooperativeMatrix { component, shape })))
    }

    pub(super) fn as_cooperative(&self, ty: Type) -> Option<CooperativeMatrix> {
        match self.module.types.as_special(ty)? {
            Special::Matrix(matrix) => Some(matrix),
            _ => None,
        }
    }

    pub(super) fn matrix_constructor(
        &mut self,
        ty: Type,
        to: CooperativeMatrix,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let source = match *arguments {
            [only] if self.type_of(only) == Type::ERROR => return ExprId::ERROR,
            [only] if self.type_of(only).is_scalar() => self.convert(only, to.component),
            [only]
                if self
                    .as_cooperative(self.type_of(only))
                    .is_some_and(|from| from.shape == to.shape) =>
            {
                only
            }
            _ => {
                return self.invalid(
                    span,
                    "a cooperative matrix is made from a scalar, or from one of its shape",
                );
            }
        };
        self.intrinsic(Intrinsic::MatrixConvert, ty, &[source], span)
    }

    /// `None` where the operands do not fit.
    pub(super) fn matrix_arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let types = [left, right].map(|operand| self.type_of(operand));
        let (intrinsic, operands) = match (op, types.map(|ty| self.as_cooperative(ty))) {
            (BinaryOp::Mul, [Some(matrix), None]) if types[1].is_scalar() => (
                Intrinsic::MatrixTimes,
                [
                    left,
                    self.coerce(right, Type::scalar(matrix.component), "the factor"),
                ],
            ),
            (BinaryOp::Mul, [None, Some(matrix)]) if types[0].is_scalar() => (
                Intrinsic::MatrixTimes,
                [
                    self.coerce(left, Type::scalar(matrix.component), "the factor"),
                    right,
                ],
            ),
            (_, [one, other]) if one.is_none() || one != other => return None,
            (BinaryOp::Add, _) => (Intrinsic::MatrixAdd, [left, right]),
            (BinaryOp::Sub, _) => (Intrinsic::MatrixSub, [left, right]),
            (BinaryOp::Mul, _) => (Intrinsic::MatrixTimes, [left, right]),
            (BinaryOp::Div, _) => (Intrinsic::MatrixDiv, [left, right]),
            _ => return None,
        };
        Some(self.intrinsic(
            intrinsic,
            types[usize::from(types[0].is_scalar())],
            &operands,
            span,
        ))
    }

    /// The method `length`: a specialisation constant, whose value only the driver knows.
    pub(super) fn matrix_length(&mut self, ty: Type, span: Span) -> ExprId {
        let constants = &mut self.module.constants;
        let data = ConstData::Expression(
            Op::Intrinsic(Intrinsic::MatrixLength),
            [constants.undefined(ty)].into(),
        );
        let length = constants.intern(Type::U32, data);
        self.specialised_defaults.insert(length, constants.u32(1));
        let length = self.constant(length, Precision::None, span);
        self.convert(length, Scalar::I32)
    }

    pub(super) fn matrix_load(&mut self, arguments: &[ExprId], span: Span) -> ExprId {
        let Some(place) = self.matrix_place(arguments, span) else {
            return ExprId::ERROR;
        };
        let (target, ty) = (arguments[0], self.type_of(arguments[0]));
        let loaded = self.intrinsic_passing(Intrinsic::MatrixLoad, ty, &place, span);
        self.write(target);
        self.update(
            ExprKind::Assign(None, target, loaded),
            &[target, loaded],
            span,
        )
    }

    pub(super) fn matrix_store(&mut self, arguments: &[ExprId], span: Span) -> ExprId {
        let Some([array, element, stride, layout]) = self.matrix_place(arguments, span) else {
            return ExprId::ERROR;
        };
        let part = self.module.types.part(self.type_of(array.0), 0);
        let written = self.tree.add(Expr::leaf(
            ExprKind::Part(array.0, 0),
            part,
            Precision::None,
            span,
        ));
        self.write(written);
        let all = [
            (arguments[0], Passing::Value),
            array,
            element,
            stride,
            layout,
        ];
        self.intrinsic_passing(Intrinsic::MatrixStore, Type::VOID, &all, span)
    }

    /// Checks the arguments of a load or a store, and gives those after the matrix.
    fn matrix_place(&mut self, arguments: &[ExprId], span: Span) -> Option<[(ExprId, Passing); 4]> {
        let fault = match *arguments {
            [matrix, array, element, stride, layout]
                if self.as_cooperative(self.type_of(matrix)).is_some() =>
            {
                let holds = self
                    .module
                    .types
                    .as_array(self.type_of(array))
                    .map(|array| array.0);
                let is_seen =
                    |space: AddressSpace| space.is_storage() || space == AddressSpace::Workgroup;
                if !holds.is_some_and(|ty| ty.is_scalar_or_vector() && !ty.is_bool())
                    || !self.space_of(array).is_some_and(is_seen)
                {
                    "the second argument must be an array of numbers in a buffer or in `shared` memory"
                } else if self.tree[layout].as_const().is_none() {
                    "the layout must be a constant expression"
                } else {
                    let [element, stride] =
                        [element, stride].map(|one| self.coerce(one, Type::U32, "this argument"));
                    let layout = self.coerce(layout, Type::I32, "the layout");
                    let value = |argument| (argument, Passing::Value);
                    return Some([
                        (array, Passing::Pointer),
                        value(element),
                        value(stride),
                        value(layout),
                    ]);
                }
            }
            _ => "this takes a cooperative matrix, an array, an element, a stride and a layout",
        };
        self.error(span, fault);
        None
    }

    pub(super) fn matrix_mul_add(&mut self, arguments: &[ExprId], span: Span) -> ExprId {
        let shape = |position: usize| {
            Some(
                self.as_cooperative(self.type_of(*arguments.get(position)?))?
                    .shape,
            )
        };
        let (Some(a), Some(b), Some(c), ..5) = (shape(0), shape(1), shape(2), arguments.len())
        else {
            return self.invalid(
                span,
                "this takes three cooperative matrices, and perhaps flags",
            );
        };
        let known = |constant| self.module.constants.as_integer(constant);
        let pairs = [
            (a[0], b[0]),
            (a[0], c[0]),
            (a[1], c[1]),
            (a[2], b[1]),
            (b[2], c[2]),
        ];
        let differ = |&(x, y): &(_, _)| known(x).zip(known(y)).is_some_and(|(x, y)| x != y);
        let is_misused = (0..)
            .zip([a, b, c])
            .any(|(usage, shape)| known(shape[USE]).is_some_and(|own| own != usage));
        if is_misused || pairs.iter().any(differ) {
            let message = "these must be an M×K matrix A, a K×N matrix B and an M×N accumulator, \
                           of one scope";
            return self.invalid(span, message);
        }
        let flags = arguments
            .get(3)
            .map_or(Some(0), |&flags| self.require_integer(flags, "the flags"));
        let flags = self.module.constants.u32(flags.unwrap_or(0) as u32);
        let all = [
            arguments[0],
            arguments[1],
            arguments[2],
            self.constant(flags, Precision::None, span),
        ];
        self.intrinsic(Intrinsic::MatrixMulAdd, self.type_of(all[2]), &all, span)
    }
}
