//! Families that range over scalar types and shapes, such as `genType clamp(genType, float, float)`.

use std::ops::ControlFlow;

use tepui_ir::{ArrayLength, Direction, Opaque, Scalar, ScalarKind, Type, Types};

use super::lower::Operation;
use super::{Call, Constraint, Overload, Parameter, Query, ResultPrecision, Visitor};
use crate::language::{Availability, sized};

/// A scalar type of a family, and where the family has it.
pub(super) type Class = (Scalar, &'static Availability);

/// The shapes that the generic type takes.
#[derive(Clone, Copy)]
pub(super) enum Shapes {
    Scalars,
    Vectors,
    ScalarsAndVectors,
    Triples,
    Matrices,
    SquareMatrices,
}

impl Shapes {
    fn has(self, (columns, rows): Shape) -> bool {
        match self {
            Shapes::Scalars => (columns, rows) == (1, 1),
            Shapes::Vectors => columns == 1 && rows > 1,
            Shapes::ScalarsAndVectors => columns == 1,
            Shapes::Triples => (columns, rows) == (1, 3),
            Shapes::Matrices => columns > 1 && rows > 1,
            Shapes::SquareMatrices => columns > 1 && rows == columns,
        }
    }
}

/// Columns and rows.
type Shape = (usize, usize);

/// The type of a parameter or result, in terms of the generic type.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// The generic type.
    T,
    /// Its scalar.
    S,
    /// Its shape, of another scalar.
    Like(Scalar),
    /// Its shape, of the signed integer of its width.
    Signed,
    Column,
    Row,
    Transposed,
    Fixed(Type),
    Handle(Opaque),
    /// An array of this length.
    Array(Type, u32),
    Out(&'static Slot),
    Constrained(&'static Slot, Constraint),
}

impl Slot {
    fn parameter(self, generic: Type, types: &mut Types) -> Parameter {
        Parameter::plain(match self {
            Slot::T => generic,
            Slot::S => generic.with_width(1),
            Slot::Like(scalar) => generic.with_component(scalar),
            Slot::Signed => {
                let signed = generic
                    .component()
                    .and_then(|s| s.with_kind(ScalarKind::Signed));
                signed.map_or(generic, |signed| generic.with_component(signed))
            }
            Slot::Column => generic.column(),
            Slot::Row => generic.with_width(generic.columns()),
            Slot::Transposed => match generic.component() {
                Some(scalar) => Type::matrix(scalar, generic.width(), generic.columns()),
                None => generic,
            },
            Slot::Fixed(ty) => ty,
            Slot::Handle(opaque) => {
                return Parameter::new(types.opaque(opaque), Constraint::Handle);
            }
            Slot::Array(element, length) => types.array(element, ArrayLength::Literal(length)),
            Slot::Out(slot) => {
                return Parameter {
                    direction: Direction::Out,
                    ..slot.parameter(generic, types)
                };
            }
            Slot::Constrained(slot, constraint) => {
                return Parameter {
                    constraint,
                    ..slot.parameter(generic, types)
                };
            }
        })
    }

    /// Notes what an argument in this slot says of the generic type's shape.
    fn deduce(self, argument: Type, shape: &mut Shape) {
        match self {
            Slot::T | Slot::Signed => *shape = (argument.columns(), argument.width()),
            Slot::Column => shape.1 = argument.width(),
            Slot::Row => shape.0 = argument.width(),
            Slot::Constrained(slot, _) => slot.deduce(argument, shape),
            _ => {}
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Generic {
    pub classes: &'static [Class],
    pub shapes: Shapes,
    pub parameters: &'static [Slot],
    pub result: Slot,
    pub precision: ResultPrecision,
    pub operation: Operation,
}

impl Generic {
    pub fn overloads(
        &self,
        query: &Query,
        types: &mut Types,
        visitor: &mut Visitor,
    ) -> ControlFlow<()> {
        let Some(arguments) = query.arguments else {
            let has_any_matrix = query.language.at_least(120, 300);
            let all = (1..=4).flat_map(|columns| (1..=4).map(move |rows| (columns, rows)));
            return all
                .filter(|&(columns, rows)| columns == 1 || columns == rows || has_any_matrix)
                .try_for_each(|shape| self.overloads_of_shape(shape, query, types, visitor));
        };
        if arguments.len() != self.parameters.len() {
            return ControlFlow::Continue(());
        }
        let mut shape = (1, 1);
        for (slot, &argument) in self.parameters.iter().zip(arguments) {
            slot.deduce(argument, &mut shape);
        }
        self.overloads_of_shape(shape, query, types, visitor)
    }

    fn overloads_of_shape(
        &self,
        shape: Shape,
        query: &Query,
        types: &mut Types,
        visitor: &mut Visitor,
    ) -> ControlFlow<()> {
        if !self.shapes.has(shape) {
            return ControlFlow::Continue(());
        }
        let is_offered = |&&(scalar, availability): &&Class| {
            sized::arithmetic(scalar).is_none() || query.language.allows(availability)
        };
        self.classes
            .iter()
            .filter(is_offered)
            .try_for_each(|&(scalar, availability)| {
                let generic = Type::matrix(scalar, shape.0, shape.1);
                let result = self.result.parameter(generic, types).ty;
                let slots = self.parameters.iter();
                visitor(Overload {
                    parameters: slots.map(|slot| slot.parameter(generic, types)).collect(),
                    result,
                    precision: self.precision,
                    availability: query.narrowed(availability),
                    call: Call::new(self.operation, result),
                })
            })
    }
}
