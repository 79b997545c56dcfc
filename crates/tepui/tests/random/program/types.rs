//! GLSL's types. A value is the flat list of its scalars, each of which an `f64` holds exactly.

use std::fmt::{self, Display};
use std::rc::Rc;

pub type Value = Vec<f64>;

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl Scalar {
    pub fn bits(self, number: f64) -> u32 {
        match self {
            Scalar::Float => (number as f32).to_bits(),
            _ => number as i64 as u32,
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Type {
    /// With its columns and rows.
    Numeric(Scalar, usize, usize),
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
}

#[derive(PartialEq)]
pub struct Struct {
    pub name: String,
    /// They are named `m0`, `m1` and so on.
    pub members: Vec<Type>,
}

impl Type {
    pub const BOOL: Type = Type::vector(Scalar::Bool, 1);
    pub const INT: Type = Type::vector(Scalar::Int, 1);
    pub const UINT: Type = Type::vector(Scalar::Uint, 1);

    pub const fn vector(scalar: Scalar, width: usize) -> Type {
        Type::Numeric(scalar, 1, width)
    }

    pub fn array(self, length: usize) -> Type {
        Type::Array(Rc::new(self), length)
    }

    /// The scalar and the width of a scalar or vector.
    pub fn as_vector(&self) -> Option<(Scalar, usize)> {
        match *self {
            Type::Numeric(scalar, 1, width) => Some((scalar, width)),
            _ => None,
        }
    }

    /// How many components, columns, elements or members it has. A scalar has none.
    pub fn part_count(&self) -> usize {
        match *self {
            Type::Numeric(_, 1, 1) => 0,
            Type::Numeric(_, 1, count) | Type::Numeric(_, count, _) | Type::Array(_, count) => {
                count
            }
            Type::Struct(ref definition) => definition.members.len(),
        }
    }

    pub fn part(&self, index: usize) -> Type {
        match self {
            &Type::Numeric(scalar, 1, _) => Type::vector(scalar, 1),
            &Type::Numeric(scalar, _, rows) => Type::vector(scalar, rows),
            Type::Array(element, _) => Type::clone(element),
            Type::Struct(definition) => definition.members[index].clone(),
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = Type> {
        (0..self.part_count()).map(|index| self.part(index))
    }

    /// In scalars.
    pub fn size(&self) -> usize {
        match self {
            Type::Numeric(_, columns, rows) => columns * rows,
            Type::Array(element, length) => element.size() * length,
            Type::Struct(definition) => definition.members.iter().map(Type::size).sum(),
        }
    }

    pub fn scalars(&self) -> Vec<Scalar> {
        match *self {
            Type::Numeric(scalar, ..) => vec![scalar; self.size()],
            _ => self.parts().flat_map(|part| part.scalars()).collect(),
        }
    }

    /// Whether it is a `wanted`, or has one as a part or a swizzle.
    pub fn holds(&self, wanted: &Type) -> bool {
        match (self.as_vector(), wanted.as_vector(), self) {
            _ if self == wanted => true,
            (Some(own), Some(other), _) => own.0 == other.0 && own.1 > other.1,
            (Some(_), ..) => false,
            (.., Type::Struct(_)) => self.parts().any(|part| part.holds(wanted)),
            _ => self.part(0).holds(wanted),
        }
    }
}

impl Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Type::Numeric(scalar, 1, 1) => {
                formatter.write_str(["bool", "int", "uint", "float"][scalar as usize])
            }
            Type::Numeric(scalar, 1, width) => {
                write!(
                    formatter,
                    "{}vec{width}",
                    ["b", "i", "u", ""][scalar as usize]
                )
            }
            Type::Numeric(_, columns, rows) => write!(formatter, "mat{columns}x{rows}"),
            Type::Array(ref element, length) => {
                let element = element.to_string();
                let (name, inner) = element.split_at(element.find('[').unwrap_or(element.len()));
                write!(formatter, "{name}[{length}]{inner}")
            }
            Type::Struct(ref definition) => formatter.write_str(&definition.name),
        }
    }
}
