//! Builds the arguments of an op that only computes: scalars for splats, in the order that reads best.

use std::ops::Range;

use tepui_ir::{AddressSpace, Alu, Lanes, Op, Scalar, Type, Value};

use super::FunctionBuilder;
use super::spelling::Spelling;
use crate::plan::{Placement, splatted};
use crate::syntax::Expr;

impl FunctionBuilder<'_> {
    pub(super) fn alu(&mut self, alu: Alu, ty: Type, operands: &[Value]) -> Expr {
        let as_scalars = self.as_scalars(alu, ty, operands);
        let mut arguments = Vec::with_capacity(operands.len());
        for (position, &operand) in operands.iter().enumerate() {
            arguments.push(
                match self
                    .repeated(operand)
                    .filter(|_| as_scalars.contains(&position))
                {
                    Some((source, component)) => self.swizzle(source, Lanes::swizzle([component])),
                    None => self.expression(operand),
                },
            );
        }
        let mut spelling = Spelling {
            alu,
            ty,
            from: self.ty(operands[0]),
            is_mirrored: false,
        };
        match alu {
            Alu::ModfFraction => arguments.push(self.scratch(ty, "whole")),
            Alu::FrexpSignificand => {
                arguments.push(self.scratch(ty.with_component(Scalar::I32), "exponent"))
            }
            Alu::Less | Alu::LessEqual | Alu::Equal | Alu::NotEqual => {
                spelling.is_mirrored = self.steadiness(operands[0]) > self.steadiness(operands[1]);
            }
            Alu::Mul if ty.is_matrix() && !operands.iter().all(|&v| self.ty(v).is_matrix()) => {
                spelling.alu = Alu::MatrixScale;
            }
            _ => {}
        }
        spelling.apply(arguments)
    }

    /// The value and component that a vector repeats, if that can be written in its place.
    fn repeated(&self, value: Value) -> Option<(Value, usize)> {
        match value.as_const() {
            Some(constant) => self
                .module
                .constants
                .as_splat_bits(constant)
                .map(|_| (value, 0)),
            None => splatted(self.body, value)
                .filter(|_| self.plan.placement(value) == Placement::Folded),
        }
    }

    /// The operands that are splats, where GLSL takes a scalar for a vector.
    fn as_scalars(&self, alu: Alu, ty: Type, operands: &[Value]) -> Range<usize> {
        use Alu::*;
        let are_splats = |range: &Range<usize>| {
            operands[range.clone()]
                .iter()
                .all(|&v| self.repeated(v).is_some())
        };
        let choice = match alu {
            _ if !ty.is_vector() => 0..0,
            Mod if ty.is_float() => 1..2,
            Add | Sub | Mul | Div | Mod | And | Or | Xor if !are_splats(&(1..2)) => 0..1,
            Add | Sub | Mul | Div | Mod | And | Or | Xor | Min | Max | ShiftLeft | ShiftRight => {
                1..2
            }
            Clamp => 1..3,
            Mix => 2..3,
            Step => 0..1,
            SmoothStep => 0..2,
            _ => 0..0,
        };
        if are_splats(&choice) { choice } else { 0..0 }
    }

    /// A comparison reads best with what varies on the left: `i < n`, `abs(x) > limit`,
    /// `depth > 0.5`.
    fn steadiness(&self, value: Value) -> u8 {
        let timeline = &self.code.timeline;
        let is_uniform = |pointer: Value| {
            let space = self.ty(pointer).space();
            space.is_some_and(|space| space.is_read_only() && space != AddressSpace::Input)
                && self
                    .body
                    .path(pointer)
                    .1
                    .iter()
                    .all(|index| index.is_const())
        };
        let counter = || self.code.counter(timeline.owner(timeline.region(value))?);
        let whole = match self.body.view(value) {
            Some((Op::Extract(_) | Op::Shuffle(_), &[whole])) => whole,
            _ => value,
        };
        match self.body.view(whole) {
            None => 4,
            Some((Op::Load, &[pointer])) if is_uniform(pointer) => 3,
            Some(_) if counter().is_some_and(|counter| counter.counter == value) => 0,
            Some(_) if self.plan.placement(whole) == Placement::Folded => 1,
            Some(_) => 2,
        }
    }
}
