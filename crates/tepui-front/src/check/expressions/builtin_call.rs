//! Calls of built-in functions, and what they ask of their arguments.

use std::ops::RangeInclusive;

use tepui_ir::{AddressSpace, Const, ConstData, Direction, Effects, Precision, Stage, Type};
use tepui_source::Span;

use super::Exprs;
use super::call::Types;
use crate::builtins::{
    BuiltinFunction, BuiltinVariable, Call, Constraint, Overload, ResultPrecision,
};
use crate::check::Checker;
use crate::tree::{Callee, Expr, ExprId, ExprKind, Passing, Traits};

/// What a built-in function counts for in [`Expr::cost`].
const CALL_COST: u8 = 2;

impl Checker<'_> {
    pub(super) fn builtin_call(
        &mut self,
        function: BuiltinFunction,
        overload: &Overload,
        mut arguments: Exprs,
        span: Span,
    ) -> ExprId {
        if overload
            .parameters
            .first()
            .is_some_and(|first| first.constraint == Constraint::ShaderInput)
            && let ExprKind::Swizzle(..) = self.tree[arguments[0]].kind
        {
            return self.swizzled_interpolation(function, overload, arguments, span);
        }
        self.check_call_site(function, overload, span);
        let (precision, operands) = match overload.precision {
            ResultPrecision::Fixed(precision) => (precision, 0),
            ResultPrecision::OfArguments(count) => {
                let count = arguments.len().min(count.into());
                (self.highest_precision(&arguments[..count]), count)
            }
        };
        let start = self.tree.arguments.len();
        let mut expr = Expr::leaf(ExprKind::Call(0), overload.result, precision, span);
        for (position, (argument, parameter)) in
            arguments.iter_mut().zip(&overload.parameters).enumerate()
        {
            let passing = match parameter.direction {
                _ if parameter.constraint.passes_pointer() => Passing::Pointer,
                Direction::In if position < operands => Passing::Operand,
                Direction::In => Passing::Value,
                Direction::Out | Direction::InOut => Passing::Out,
            };
            if matches!(passing, Passing::Value | Passing::Operand) {
                self.tolerate_write_only(*argument);
            }
            *argument = self.pass(*argument, passing, parameter.ty, Precision::None);
            if parameter.constraint != Constraint::None {
                self.check_constraint(function, parameter.constraint, *argument);
            }
        }
        self.pass_hidden_arguments(overload, span);
        expr.kind = self.add_call(Callee::Builtin(overload.call), start);
        expr.cost = CALL_COST;
        if !self.module.extensions.is_empty() {
            self.note_builtin_call(overload.call, &arguments, span);
            if Self::is_collective(overload.call) {
                expr.cost = u8::MAX;
            }
        }
        if overload.call.is_constant_expression() {
            if self.language.version.number == 110 {
                return self.operation(expr, &arguments);
            }
            let call = overload.call;
            return self
                .foldable_operation(expr, &arguments, |b, values| Some(call.lower(b, values)));
        }
        expr.traits = Traits::HAS_EFFECTS;
        self.operation(expr, &arguments)
    }

    /// glslc lets a built-in function or a compound assignment read a `writeonly` buffer.
    #[inline]
    pub(super) fn tolerate_write_only(&mut self, argument: ExprId) {
        if self.tree[argument].traits.contains(Traits::IS_WRITE_ONLY) {
            self.error_unless_vulkan(
                self.tree[argument].span,
                "this is `writeonly`, and cannot be read",
            );
            self.tree[argument].traits -= Traits::IS_WRITE_ONLY;
        }
    }

    /// Interpolates the whole input, and swizzles the result.
    fn swizzled_interpolation(
        &mut self,
        function: BuiltinFunction,
        overload: &Overload,
        mut arguments: Exprs,
        span: Span,
    ) -> ExprId {
        let ExprKind::Swizzle(input, lanes) = self.tree[arguments[0]].kind else {
            return ExprId::ERROR;
        };
        if lanes.count() > 1 && !self.language.at_least(440, u16::MAX) {
            self.error_unless_vulkan(
                self.tree[arguments[0]].span,
                "interpolating a swizzle needs GLSL 4.40",
            );
        }
        let mut types: Types = overload
            .parameters
            .iter()
            .map(|parameter| parameter.ty)
            .collect();
        (arguments[0], types[0]) = (input, self.type_of(input));
        let Some(whole) = function.exact(&self.language, &mut self.module.types, &types) else {
            return ExprId::ERROR;
        };
        match self.builtin_call(function, &whole, arguments, span) {
            ExprId::ERROR => ExprId::ERROR,
            interpolated => self.swizzle(interpolated, lanes, span),
        }
    }

    #[inline]
    fn check_call_site(&mut self, function: BuiltinFunction, overload: &Overload, span: Span) {
        if let Some(extension) = self.language.warned_extension(&overload.availability) {
            self.warning(
                span,
                format!("`{}` uses {}", function.name(), extension.name()),
            );
        }
        if self.language.stage == Stage::TessControl
            && function.name() == "barrier"
            && !self.is_on_every_path_of_main()
        {
            let message = "in a tessellation control shader, `barrier` must stand in `main`, \
                           outside all control flow and before any `return`";
            self.error(span, message);
        }
    }

    fn pass_hidden_arguments(&mut self, overload: &Overload, span: Span) {
        for name in overload.call.hidden_arguments() {
            if let Some(variable) = BuiltinVariable::from_name(name)
                && let Some(global) = self.builtin_variable(variable, span)
            {
                let value = self.global(global, span);
                self.pass(value, Passing::Value, self.type_of(value), Precision::None);
            }
        }
    }

    fn check_constraint(
        &mut self,
        function: BuiltinFunction,
        constraint: Constraint,
        argument: ExprId,
    ) {
        let Expr { ty, span, .. } = self.tree[argument];
        let space = self.space_of(argument);
        let fault = match constraint {
            _ if ty == Type::ERROR => return,
            _ if constraint.needs_constant() => self.constant_fault(constraint, argument),
            Constraint::ShaderInput => (space != Some(AddressSpace::Input))
                .then(|| "needs an input of the shader here".to_owned()),
            Constraint::Memory => match space {
                Some(
                    AddressSpace::StorageBlock
                    | AddressSpace::Physical
                    | AddressSpace::Workgroup
                    | AddressSpace::TaskPayload,
                ) => {
                    if function.name() != "atomicLoad" {
                        self.write(argument);
                    }
                    None
                }
                _ => Some("needs a part of a `buffer` or `shared` variable here".to_owned()),
            },
            Constraint::Image { .. } => (constraint
                .image_fault(&self.handle_qualifiers(argument), &self.language))
            .map(String::from),
            _ => None,
        };
        if let Some(fault) = fault {
            self.error(span, format!("`{}` {fault}", function.name()));
        }
    }

    fn constant_fault(&self, constraint: Constraint, argument: ExprId) -> Option<String> {
        let Some(constant) = self.tree[argument].as_const() else {
            return Some("needs a constant expression here".to_owned());
        };
        match (constraint, self.module.constants.as_splat_bits(constant)) {
            (Constraint::Known | Constraint::ClusterSize, None) => {
                return Some("needs a value that is known while compiling here".to_owned());
            }
            (Constraint::ClusterSize, Some(size)) if !size.is_power_of_two() => {
                return Some("needs a power of two here".to_owned());
            }
            _ => {}
        }
        let range = constraint.range(&self.options.limits)?;
        (!self.is_within(constant, &range)).then(|| {
            format!(
                "needs values from {} to {} here",
                range.start(),
                range.end()
            )
        })
    }

    /// Whether every known component of an `int` constant is in a range.
    fn is_within(&self, constant: Const, range: &RangeInclusive<i32>) -> bool {
        match self.module.constants.data(constant) {
            ConstData::Composite(parts) => parts.iter().all(|&part| self.is_within(part, range)),
            _ => (self.module.constants.bits(constant).into_iter().flatten())
                .all(|&bits| range.contains(&(bits as i32))),
        }
    }

    /// Whether all lanes that make a call must make it together, so that it may not be duplicated.
    pub(super) fn is_collective(call: Call) -> bool {
        call.intrinsic().is_some_and(|one| {
            one.is_extended()
                && one
                    .effects()
                    .intersects(Effects::SUBGROUP | Effects::SYNCHRONISES)
        })
    }
}
