//! Random types, and values of them.

use std::rc::Rc;

use super::Generator;
use crate::program::{Layout, Scalar, Struct, Type, Value};

/// A type with more scalars is large: it is filled by a loop, never by a constructor.
pub const MAX_SMALL: usize = 24;

const SIGNED: [i32; 16] = [
    0,
    0,
    1,
    1,
    -1,
    2,
    3,
    4,
    5,
    7,
    -6,
    8,
    100,
    65537,
    -40000,
    i32::MAX,
];
const UNSIGNED: [u32; 14] = [
    0,
    0,
    1,
    1,
    2,
    3,
    4,
    7,
    10,
    16,
    255,
    70000,
    1 << 31,
    u32::MAX,
];
const FLOATS: [f64; 14] = [
    0.0, 0.0, 1.0, 1.0, -1.0, 0.5, 2.0, 0.25, -0.5, 1.5, -2.75, 3.0, 4.0, -0.25,
];

impl Generator {
    pub fn vector_type(&mut self) -> Type {
        use Scalar::*;
        let scalar = self
            .random
            .pick(&[Int, Int, Int, Uint, Uint, Float, Float, Float, Bool]);
        Type::vector(scalar, self.random.pick(&[1, 1, 1, 2, 3, 4]))
    }

    pub fn matrix_type(&mut self) -> Type {
        let [columns, rows] = [(); 2].map(|()| self.random.pick(&[2, 2, 3, 4]));
        Type::Numeric(Scalar::Float, columns, rows)
    }

    pub fn small_type(&mut self) -> Type {
        let ty = match self.random.below(12) {
            0 | 1 if !self.structs.is_empty() => Type::Struct(self.random.pick(&self.structs)),
            2 | 3 => self.small_type().array(self.random.between(1, 5)),
            4 => self.matrix_type(),
            _ => self.vector_type(),
        };
        match ty.size() <= MAX_SMALL {
            true => ty,
            false => self.small_type(),
        }
    }

    pub fn small_type_where(&mut self, fits: impl Fn(&Type) -> bool) -> Type {
        loop {
            let ty = self.small_type();
            if fits(&ty) {
                return ty;
            }
        }
    }

    pub fn large_array_type(&mut self) -> Type {
        let element = self.small_type_where(|ty| ty.size() <= 6);
        let length = self
            .random
            .pick(&[9, 12, 16, 33, 70])
            .min(150 / element.size());
        element.array(length)
    }

    pub fn add_struct(&mut self) {
        let count = self.random.between(1, 4);
        let members =
            (0..count).map(|_| self.small_type_where(|ty| ty.size() * count <= MAX_SMALL));
        let members = members.collect();
        let name = format!("S{}", self.structs.len());
        self.structs.push(Rc::new(Struct { name, members }));
    }

    pub fn layout(&mut self) -> Layout {
        Layout {
            is_std140: self.random.one_in(2),
            is_row_major: self.random.one_in(3),
        }
    }

    pub fn value(&mut self, ty: &Type) -> Value {
        let number = |scalar| match scalar {
            Scalar::Bool => self.random.one_in(2).into(),
            Scalar::Int => self.random.pick(&SIGNED).into(),
            Scalar::Uint => self.random.pick(&UNSIGNED).into(),
            Scalar::Float => self.random.pick(&FLOATS),
        };
        ty.scalars().into_iter().map(number).collect()
    }
}
