//! Writes formulas into a folder as nested expressions.

use std::cell::RefCell;

use tepui_ir::{Alu, Lane, Lanes, Op, Operands, Scalar, Type, Value};

use super::alu::{self, AluPicker};
use crate::rebuild::Folder;

/// Each op that a formula uses is expanded in its turn, if the target lacks it too.
pub struct Math<'a, 'm> {
    /// In a cell, so that one call can be the argument of another.
    out: RefCell<&'a mut Folder<'m>>,
    must_expand: AluPicker<'a>,
}

macro_rules! same_type_ops {
    ($($name:ident($first:ident $(, $other:ident)*) = $alu:ident;)*) => {$(
        pub fn $name(&self, $first: Value $(, $other: Value)*) -> Value {
            self.alu(Alu::$alu, self.ty($first), &[$first $(, $other)*])
        }
    )*};
}

impl<'a, 'm> Math<'a, 'm> {
    pub fn new(out: &'a mut Folder<'m>, must_expand: AluPicker<'a>) -> Math<'a, 'm> {
        Math {
            out: RefCell::new(out),
            must_expand,
        }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.out.borrow().ty(value)
    }

    pub fn alu(&self, alu: Alu, ty: Type, operands: &[Value]) -> Value {
        let is_expanded = (self.must_expand)(alu, self.ty(operands[0]));
        let folded = || {
            self.out
                .borrow_mut()
                .raw
                .module
                .fold(Op::Alu(alu), ty, operands)
        };
        let expanded = is_expanded.then(|| match folded() {
            Some(constant) => Some(constant.into()),
            None => alu::expand(self, alu, ty, operands),
        });
        expanded
            .flatten()
            .unwrap_or_else(|| self.out.borrow_mut().alu(alu, ty, operands))
    }

    same_type_ops! {
        neg(x) = Neg;
        abs(x) = Abs;
        sign(x) = Sign;
        floor(x) = Floor;
        trunc(x) = Trunc;
        round_even(x) = RoundEven;
        sqrt(x) = Sqrt;
        inverse_sqrt(x) = InverseSqrt;
        exp(x) = Exp;
        exp2(x) = Exp2;
        log(x) = Log;
        log2(x) = Log2;
        sin(x) = Sin;
        cos(x) = Cos;
        add(x, y) = Add;
        sub(x, y) = Sub;
        mul(x, y) = Mul;
        div(x, y) = Div;
        min(x, y) = Min;
        max(x, y) = Max;
        and(x, y) = And;
        or(x, y) = Or;
        shift_left(x, count) = ShiftLeft;
        shift_right(x, count) = ShiftRight;
    }

    pub fn clamp(&self, x: Value, low: f64, high: f64) -> Value {
        let bounds = [low, high].map(|bound| self.like(x, bound));
        self.alu(Alu::Clamp, self.ty(x), &[x, bounds[0], bounds[1]])
    }

    pub fn compare(&self, alu: Alu, x: Value, y: Value) -> Value {
        self.alu(alu, self.ty(x).with_component(Scalar::Bool), &[x, y])
    }

    pub fn less(&self, x: Value, y: Value) -> Value {
        self.compare(Alu::Less, x, y)
    }

    /// The condition may be a scalar.
    pub fn select(&self, condition: Value, yes: Value, no: Value) -> Value {
        self.alu(
            Alu::Select,
            self.ty(yes),
            &[self.spread(condition, yes), yes, no],
        )
    }

    /// Of vectors or scalars.
    pub fn dot(&self, x: Value, y: Value) -> Value {
        match self.ty(x) {
            ty if ty.is_scalar() => self.mul(x, y),
            ty => self.alu(Alu::Dot, ty.with_width(1), &[x, y]),
        }
    }

    /// A vector times a scalar.
    pub fn scale(&self, vector: Value, factor: Value) -> Value {
        self.mul(vector, self.spread(factor, vector))
    }

    pub fn times(&self, x: Value, factor: f64) -> Value {
        self.mul(x, self.like(x, factor))
    }

    pub fn plus(&self, x: Value, addend: f64) -> Value {
        self.add(x, self.like(x, addend))
    }

    pub fn convert(&self, x: Value, scalar: Scalar) -> Value {
        self.retyped(Alu::Convert, x, scalar)
    }

    pub fn bitcast(&self, x: Value, scalar: Scalar) -> Value {
        self.retyped(Alu::Bitcast, x, scalar)
    }

    fn retyped(&self, alu: Alu, x: Value, scalar: Scalar) -> Value {
        match self.ty(x).with_component(scalar) {
            ty if ty == self.ty(x) => x,
            ty => self.alu(alu, ty, &[x]),
        }
    }

    /// A constant of the type of `model`.
    pub fn like(&self, model: Value, number: f64) -> Value {
        let ty = self.ty(model);
        self.out.borrow_mut().raw.splat_number(ty, number)
    }

    /// A constant whose component `i` has the bits `bits(i)`.
    pub fn constant(&self, ty: Type, bits: impl Fn(u64) -> u64) -> Value {
        let components = [0, 1, 2, 3].map(bits);
        let mut out = self.out.borrow_mut();
        out.constants().vector(ty, &components).into()
    }

    /// A scalar repeated to the width of `model`. A vector stays as it is.
    pub fn spread(&self, value: Value, model: Value) -> Value {
        self.splat(value, self.ty(model).width())
    }

    pub fn splat(&self, value: Value, width: usize) -> Value {
        match self.ty(value).is_scalar() {
            true => self.out.borrow_mut().splat(value, width),
            false => value,
        }
    }

    pub fn component(&self, vector: Value, index: usize) -> Value {
        self.out.borrow_mut().extract(vector, index as u32)
    }

    pub fn components(&self, vector: Value) -> Operands {
        let indices = 0..self.ty(vector).width();
        indices.map(|index| self.component(vector, index)).collect()
    }

    pub fn swizzle(&self, vector: Value, components: impl IntoIterator<Item = usize>) -> Value {
        let lanes = Lanes::swizzle(components);
        self.out.borrow_mut().shuffle(&[vector], lanes)
    }

    /// The vector of up to four scalars.
    pub fn vector(&self, scalars: &[Value]) -> Value {
        let lane = |source| Lane {
            source,
            component: 0,
        };
        let lanes = (0..scalars.len()).map(lane).collect();
        self.out.borrow_mut().shuffle(scalars, lanes)
    }

    /// Combines one or more values, from the first.
    pub fn reduce(&self, values: &[Value], op: fn(&Self, Value, Value) -> Value) -> Value {
        let others = values[1..].iter();
        others.fold(values[0], |total, &value| op(self, total, value))
    }

    /// Runs `formula` with every instruction exact, so that no rule or driver rearranges it.
    pub fn exactly(&self, formula: impl FnOnce() -> Value) -> Value {
        let was_exact = std::mem::replace(&mut self.out.borrow_mut().raw.mode.exact, true);
        let value = formula();
        self.out.borrow_mut().raw.mode.exact = was_exact;
        value
    }
}
