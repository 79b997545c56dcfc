//! Functions and their signatures.

use tepui_source::{Name, Span};

use crate::id::{id, named_enum};
use crate::{Body, Precision, Qualifier, Type};

id! {
    FunctionId
}

named_enum! {
    Direction {
        In = "in",
        Out = "out",
        InOut = "inout",
    }
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: Name,
    /// The type of the argument: a pointer for `out`, `inout` and what holds an opaque handle.
    pub ty: Type,
    pub direction: Direction,
    pub precision: Precision,
    /// `precise`, and an image's memory qualifiers.
    pub flags: Qualifier,
}

/// How a function takes part in subroutine selection.
#[derive(Clone, Debug)]
pub struct Subroutine {
    /// The subroutine types that it can stand for.
    pub types: Vec<Type>,
    pub index: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub span: Span,
    /// One for each parameter of the body's root region.
    pub params: Vec<Param>,
    pub result: Type,
    pub result_precision: Precision,
    pub subroutine: Option<Subroutine>,
    /// None if another unit defines it, if nothing calls it, or for a subroutine type.
    pub body: Option<Body>,
}

impl Function {
    /// A `void` function without parameters or a body.
    pub fn new(name: Name) -> Function {
        Function {
            name,
            span: Span::NONE,
            params: Vec::new(),
            result: Type::VOID,
            result_precision: Precision::None,
            subroutine: None,
            body: None,
        }
    }
}
