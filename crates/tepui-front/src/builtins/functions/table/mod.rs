//! The rows of all built-in functions. Those of one name stand together.

mod atomics;
mod math;
mod opengl;
mod packing;
mod rays;
mod subgroups;
mod system;
mod textures;
mod vulkan;

use tepui_ir::{Precision, Scalar, Type};

use super::generic::{Class, Generic, Shapes, Slot};
use super::lower::Operation;
use super::{Family, ResultPrecision, Row};
use crate::language::{Availability, Extension, sized};

const PARTS: &[&[Row]] = &[
    math::ROWS,
    textures::ROWS,
    system::ROWS,
    packing::ROWS,
    opengl::ROWS,
    atomics::ROWS,
    subgroups::ROWS,
    rays::ROWS,
    vulkan::ROWS,
];
const COUNT: usize = {
    let (mut count, mut rest) = (0, PARTS);
    while let [part, others @ ..] = rest {
        (count, rest) = (count + part.len(), others);
    }
    count
};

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
const INTEGERS: &Availability = &V130.or(&[Extension::ExtGpuShader4]);
const FP64: &Availability = &Availability::desktop(400).or(&[
    Extension::ArbGpuShaderFp64,
    Extension::ExtShaderExplicitArithmeticTypesFloat64,
]);

const SCOPES: &Availability = &Availability::extension(&[Extension::KhrMemoryScopeSemantics]);
const FLOAT: Class = (Scalar::F32, ALWAYS);
const DOUBLE: Class = (Scalar::F64, FP64);
const INT: Class = (Scalar::I32, ALWAYS);
const UINT: Class = (Scalar::U32, INTEGERS);
const BOOL: Class = (Scalar::Bool, ALWAYS);
const HALF: Class = (Scalar::F16, sized::FLOAT16);
const INT8: Class = (Scalar::I8, sized::INT8);
const UINT8: Class = (Scalar::U8, sized::INT8);
const INT16: Class = (Scalar::I16, sized::INT16);
const UINT16: Class = (Scalar::U16, sized::INT16);
const INT64: Class = (Scalar::I64, sized::INT64);
const UINT64: Class = (Scalar::U64, sized::INT64);

/// The types that a family ranges over.
type Domain = (&'static [Class], Shapes);

const GEN_F: Domain = (&[FLOAT], Shapes::ScalarsAndVectors);
const GEN_FH: Domain = (&[FLOAT, HALF], Shapes::ScalarsAndVectors);
const GEN_IU: Domain = (&[INT, UINT], Shapes::ScalarsAndVectors);
/// For a function with one signature.
const ONE: Domain = (&[FLOAT], Shapes::Scalars);

const fn fixed(scalar: Scalar, width: usize) -> Slot {
    Slot::Fixed(Type::vector(scalar, width))
}

const VOID: Slot = Slot::Fixed(Type::VOID);
const FLAG: Slot = fixed(Scalar::Bool, 1);
const WORD: Slot = fixed(Scalar::U32, 1);
const KNOWN_INT: Slot = Slot::Constrained(&fixed(Scalar::I32, 1), super::Constraint::Known);

/// An intrinsic under its own name.
const fn intrinsic(
    intrinsic: tepui_ir::Intrinsic,
    availability: &'static Availability,
    domain: Domain,
    parameters: &'static [Slot],
    result: Slot,
) -> Row {
    row(
        intrinsic.name(),
        availability,
        domain,
        parameters,
        result,
        Operation::Intrinsic(intrinsic),
    )
}

/// The same, with one signature.
const fn single(
    op: tepui_ir::Intrinsic,
    availability: &'static Availability,
    parameters: &'static [Slot],
    result: Slot,
) -> Row {
    intrinsic(op, availability, ONE, parameters, result).highp()
}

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
