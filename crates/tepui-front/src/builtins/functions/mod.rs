//! Built-in functions: their overloads, made on demand from a row for each family.

mod overload;

pub use overload::{Call, Constraint, Overload, Parameter, ResultPrecision};
use tepui_ir::{Type, Types};

use crate::language::{Availability, Language};

/// The name of a built-in function, with all of its overloads.
///
/// An argument's type is that of its value: for a handle the opaque type, and for Vulkan's
/// `sampler2D(t, s)` the combined type that it constructs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinFunction(u16);

#[allow(unused_variables)]
impl BuiltinFunction {
    pub fn from_name(name: &str) -> Option<BuiltinFunction> {
        None
    }

    pub fn all() -> impl Iterator<Item = BuiltinFunction> {
        std::iter::empty()
    }

    pub fn name(self) -> &'static str {
        ""
    }

    /// That of an overload which `language` has, or else of the nearest.
    pub fn availability(self, language: &Language) -> Availability {
        Availability::ALWAYS
    }

    /// The overload of `language` whose parameters have exactly these types.
    pub fn exact(
        self,
        language: &Language,
        types: &mut Types,
        arguments: &[Type],
    ) -> Option<Overload> {
        None
    }

    /// The overloads of `language` that implicit conversions could make fit: those with this many
    /// parameters, of the same shapes.
    pub fn candidates(
        self,
        language: &Language,
        types: &mut Types,
        arguments: &[Type],
    ) -> Vec<Overload> {
        Vec::new()
    }

    /// Every overload of `language`, for a message.
    pub fn overloads(self, language: &Language, types: &mut Types) -> Vec<Overload> {
        Vec::new()
    }

    /// What another language would need to have an exact overload, for a message.
    pub fn needed_for(
        self,
        language: &Language,
        types: &mut Types,
        arguments: &[Type],
    ) -> Option<Availability> {
        None
    }
}
