//! The rows of all built-in functions. Those of one name stand together.

mod math;
mod system;
mod textures;

use tepui_ir::{Precision, Scalar, Type};

use super::generic::{Class, Generic, Shapes, Slot};
use super::lower::Operation;
use super::{Family, ResultPrecision, Row};
use crate::language::{Availability, Extension};

const PARTS: [&[Row]; 3] = [math::ROWS, textures::ROWS, system::ROWS];
const COUNT: usize = PARTS[0].len() + PARTS[1].len() + PARTS[2].len();

pub(super) static ROWS: [Row; COUNT] = {
    let mut rows = [PARTS[0][0]; COUNT];
    let (mut part, mut rest) = (0, &mut rows as &mut [Row]);
    while part < PARTS.len() {
        let (next, others) = rest.split_at_mut(PARTS[part].len());
        next.copy_from_slice(PARTS[part]);
        (part, rest) = (part + 1, others);
    }
    rows
};

const ALWAYS: &Availability = &Availability::ALWAYS;
const V130: &Availability = &Availability::since(130, 300);
const FP64: &Availability = &Availability::desktop(400).or(&[Extension::ArbGpuShaderFp64]);

const FLOAT: Class = (Scalar::F32, ALWAYS);
const DOUBLE: Class = (Scalar::F64, FP64);
const INT: Class = (Scalar::I32, ALWAYS);
const UINT: Class = (Scalar::U32, V130);
const BOOL: Class = (Scalar::Bool, ALWAYS);

/// The types that a family ranges over.
type Domain = (&'static [Class], Shapes);

const GEN_F: Domain = (&[FLOAT], Shapes::ScalarsAndVectors);
const GEN_IU: Domain = (&[INT, UINT], Shapes::ScalarsAndVectors);
/// For a function with one signature.
const ONE: Domain = (&[FLOAT], Shapes::Scalars);

const fn fixed(scalar: Scalar, width: usize) -> Slot {
    Slot::Fixed(Type::vector(scalar, width))
}

const VOID: Slot = Slot::Fixed(Type::VOID);

/// A family whose result is as precise as its most precise argument.
const fn row(
    name: &'static str,
    availability: &'static Availability,
    (classes, shapes): Domain,
    parameters: &'static [Slot],
    result: Slot,
    operation: Operation,
) -> Row {
    let precision = ResultPrecision::OfArguments(parameters.len() as u8);
    let family = Generic {
        classes,
        shapes,
        parameters,
        result,
        precision,
        operation,
    };
    Row {
        name,
        availability,
        family: Family::Generic(family),
    }
}

impl Row {
    /// Also for those that GLSL ES declares `lowp` or `mediump` with a `highp` parameter, since an
    /// instruction has one precision.
    const fn highp(self) -> Row {
        self.with_precision(ResultPrecision::Fixed(Precision::High))
    }

    const fn precision_of_first(self, arguments: u8) -> Row {
        self.with_precision(ResultPrecision::OfArguments(arguments))
    }

    const fn with_precision(mut self, precision: ResultPrecision) -> Row {
        if let Family::Generic(family) = &mut self.family {
            family.precision = precision;
        }
        self
    }
}
