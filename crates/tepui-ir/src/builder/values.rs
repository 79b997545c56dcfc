//! Building constants, arithmetic, vectors and composites.

use super::{Builder, Operands};
use crate::{Alu, Lane, Lanes, Op, Scalar, Type, Value};

impl Builder<'_> {
    pub fn int(&mut self, value: i32) -> Value {
        self.module.constants.i32(value).into()
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.module.constants.bool(value).into()
    }

    /// A scalar or vector whose every component is the nearest to `number`.
    pub fn splat_number(&mut self, ty: Type, number: f64) -> Value {
        self.module.constants.splat(ty, number).into()
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.module.constants.undefined(ty).into()
    }

    pub fn alu(&mut self, alu: Alu, ty: Type, operands: &[Value]) -> Value {
        self.emit(Op::Alu(alu), ty, operands)
    }

    /// A component, column, element or member. A scalar is its own only component.
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        match self.ty(whole) {
            ty if ty.is_scalar() => whole,
            ty => self.emit(
                Op::Extract(index),
                self.module.types.part(ty, index),
                &[whole],
            ),
        }
    }

    /// Picks components of scalars and vectors. One lane gives a scalar.
    pub fn shuffle(&mut self, sources: &[Value], lanes: Lanes) -> Value {
        let first = lanes.get(0);
        if lanes.count() == 1 {
            return self.extract(sources[first.source], first.component as u32);
        }
        let ty = self.ty(sources[0]).with_width(lanes.count());
        if lanes.is_prefix() && ty == self.ty(sources[0]) {
            return sources[0];
        }
        self.emit(Op::Shuffle(lanes), ty, sources)
    }

    /// The scalar or vector of these components, each given as a value and a component of it.
    pub fn gather(&mut self, components: &[(Value, usize)]) -> Value {
        let mut sources = Operands::new();
        let mut lanes = Lanes::default();
        for &(value, component) in components {
            let known = sources.iter().position(|&source| source == value);
            let source = known.unwrap_or_else(|| {
                sources.push(value);
                sources.len() - 1
            });
            lanes.push(Lane { source, component });
        }
        self.shuffle(&sources, lanes)
    }

    /// A scalar repeated `width` times. A vector stays as it is.
    pub fn splat(&mut self, value: Value, width: usize) -> Value {
        match self.ty(value).is_scalar() {
            true => self.shuffle(&[value], Lanes::swizzle((0..width).map(|_| 0))),
            false => value,
        }
    }

    /// The components of these scalars and vectors, at most four in all, as one.
    pub fn concatenate(&mut self, parts: &[Value]) -> Value {
        let mut lanes = Lanes::default();
        for (source, &part) in parts.iter().enumerate() {
            (0..self.ty(part).width()).for_each(|component| lanes.push(Lane { source, component }));
        }
        self.shuffle(parts, lanes)
    }

    /// A matrix from its columns, an array or a struct.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.emit(Op::Construct, ty, parts)
    }

    /// Converts each component of a scalar, vector or matrix.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        let from = self.ty(value);
        match from.with_component(scalar) {
            to if to == from => value,
            to if to.is_matrix() => self.alu_by_columns(Alu::Convert, to, &[value]),
            to => self.alu(Alu::Convert, to, &[value]),
        }
    }

    /// A component-wise op that gives a matrix. Each operand is a matrix or a scalar.
    pub fn alu_by_columns(&mut self, alu: Alu, ty: Type, operands: &[Value]) -> Value {
        let wholes: Operands = operands
            .iter()
            .map(|&v| self.splat(v, ty.width()))
            .collect();
        let mut columns = Operands::new();
        for column in 0..ty.columns() as u32 {
            let part = |&whole: &Value| match self.ty(whole).is_matrix() {
                true => self.extract(whole, column),
                false => whole,
            };
            let parts: Operands = wholes.iter().map(part).collect();
            columns.push(self.alu(alu, ty.column(), &parts));
        }
        self.construct(ty, &columns)
    }
}
