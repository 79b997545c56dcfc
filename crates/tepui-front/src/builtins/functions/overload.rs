//! One signature of a built-in function, and what it asks of a call.

use smallvec::SmallVec;
use tepui_ir::{Builder, Direction, Precision, Qualifiers, Type, Value};

use crate::builtins::Limits;
use crate::language::{Availability, Language};

#[derive(Clone, Debug)]
pub struct Overload {
    pub parameters: SmallVec<[Parameter; 6]>,
    pub result: Type,
    pub precision: ResultPrecision,
    /// For [`Language::warned_extension`].
    pub availability: Availability,
    pub call: Call,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub ty: Type,
    /// `In` or `Out`. Memory that an atomic updates is `In`, with [`Constraint::Memory`].
    pub direction: Direction,
    pub constraint: Constraint,
}

/// What an argument must be, besides its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    None,
    /// A constant expression.
    Constant,
    /// A constant expression whose every component is in [`Constraint::range`].
    TexelOffset,
    /// A constant expression in [`Constraint::range`].
    GatherComponent,
    /// A constant expression in [`Constraint::range`].
    Stream,
    /// A shader input, or an element, member or swizzle of one. It passes as a pointer.
    ShaderInput,
    /// A writable part of a `buffer` or `shared` variable. It passes as a pointer.
    Memory,
    /// A sampler, texture or atomic counter. It passes as a pointer.
    Handle,
    /// An image, which passes as a pointer. See [`Constraint::image_fault`].
    Image {
        reads: bool,
        writes: bool,
    },
}

#[allow(unused_variables)]
impl Constraint {
    pub const fn needs_constant(self) -> bool {
        use Constraint::*;
        matches!(self, Constant | TexelOffset | GatherComponent | Stream)
    }

    /// Whether the argument is a pointer to the variable itself, so that no conversion applies.
    pub const fn passes_pointer(self) -> bool {
        use Constraint::*;
        matches!(self, ShaderInput | Memory | Handle | Image { .. })
    }

    /// The values that each component of a constant argument may have.
    pub fn range(self, limits: &Limits) -> Option<std::ops::RangeInclusive<i32>> {
        None
    }

    /// Why an image with these qualifiers cannot be the argument, as the rest of a sentence that
    /// starts with the function's name: "cannot read a `writeonly` image".
    pub fn image_fault(self, image: &Qualifiers, language: &Language) -> Option<&'static str> {
        None
    }
}

/// The precision of the operation, which is also that of a result that can have one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultPrecision {
    /// The highest of the first so many arguments. A lookup has that of its sampler alone.
    OfArguments(u8),
    Fixed(Precision),
}

/// What lowering needs of an [`Overload`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    result: Type,
}

#[allow(unused_variables)]
impl Call {
    /// Whether this is a constant expression where all arguments are. It then folds to a constant.
    pub fn is_constant_expression(self) -> bool {
        false
    }

    /// The built-in variables whose values the caller adds after the written arguments.
    pub fn hidden_arguments(self) -> &'static [&'static str] {
        &[]
    }

    /// Builds the call in the builder's mode. A `void` call gives a value that must not be used.
    ///
    /// Each argument has its parameter's type. It is a pointer for `out`, and where
    /// [`Constraint::passes_pointer`]. Vulkan's `sampler2D(t, s)` is two arguments, both pointers.
    /// For a swizzled interpolant, pass the whole vector and swizzle the result.
    pub fn lower(self, builder: &mut Builder, arguments: &[Value]) -> Value {
        builder.undefined(self.result)
    }
}
