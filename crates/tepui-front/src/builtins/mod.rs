//! The built-in functions, variables, constants and structs of every GLSL version.
//!
//! All of it is constant data, so nothing is built at start-up. [`lookup`] gives a small handle
//! whatever the language; each handle then says whether a [`Language`] has it.
//!
//! - A call: [`BuiltinFunction::exact`], else [`BuiltinFunction::candidates`] for the checker to
//!   rank. The chosen [`Overload`] has the [`Constraint`]s to check and the [`Call`] to lower.
//! - A variable: [`BuiltinVariable::declare`], at its first use.
//! - `gl_WorkGroupSize` is not here: its value comes from the shader.

mod constants;
mod enumerants;
mod functions;
mod index;
mod variables;

pub use constants::BuiltinConstant;
pub use enumerants::Enumerant;
pub use functions::{BuiltinFunction, Call, Constraint, Overload, Parameter, ResultPrecision};

pub use variables::{BuiltinStruct, BuiltinVariable, Redeclaration};

use crate::language::{Availability, Language};

/// What a built-in name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinName {
    Function(BuiltinFunction),
    Variable(BuiltinVariable),
    Constant(BuiltinConstant),
    Enumerant(Enumerant),
    Struct(BuiltinStruct),
}

/// The built-in of this name in any version. It depends on the text alone, so it may be cached.
pub fn lookup(name: &str) -> Option<BuiltinName> {
    if !name.starts_with("gl_") {
        return BuiltinFunction::from_name(name).map(BuiltinName::Function);
    }
    (BuiltinVariable::from_name(name).map(BuiltinName::Variable))
        .or_else(|| BuiltinConstant::from_name(name).map(BuiltinName::Constant))
        .or_else(|| Enumerant::from_name(name).map(BuiltinName::Enumerant))
        .or_else(|| BuiltinStruct::from_name(name).map(BuiltinName::Struct))
}

/// Every built-in of any version, for "did you mean".
pub fn all() -> impl Iterator<Item = BuiltinName> {
    (BuiltinFunction::all().map(BuiltinName::Function))
        .chain(BuiltinVariable::all().map(BuiltinName::Variable))
        .chain(BuiltinConstant::all().map(BuiltinName::Constant))
        .chain(Enumerant::all().map(BuiltinName::Enumerant))
        .chain(BuiltinStruct::all().map(BuiltinName::Struct))
}

impl BuiltinName {
    pub fn name(self) -> &'static str {
        match self {
            BuiltinName::Function(function) => function.name(),
            BuiltinName::Variable(variable) => variable.name(),
            BuiltinName::Constant(constant) => constant.name(),
            BuiltinName::Enumerant(enumerant) => enumerant.name(),
            BuiltinName::Struct(definition) => definition.name(),
        }
    }

    /// What to give [`Language::require`]: a way to have it that is met, or else the nearest.
    pub fn availability(self, language: &Language) -> Availability {
        match self {
            BuiltinName::Function(function) => function.availability(language),
            BuiltinName::Variable(variable) => variable.availability(language),
            BuiltinName::Constant(constant) => constant.availability(language),
            BuiltinName::Enumerant(enumerant) => enumerant.availability(),
            BuiltinName::Struct(definition) => definition.availability(),
        }
    }

    /// Whether the name is declared here. One that is not is free for the shader's own use.
    pub fn is_visible(self, language: &Language) -> bool {
        language.allows(&self.availability(language))
    }
}

/// The first way that `language` meets, or else the one that best explains why it meets none.
fn nearest_way(
    ways: impl Iterator<Item = Availability> + Clone,
    language: &Language,
) -> Availability {
    let find = |wanted: &dyn Fn(&Availability) -> bool| ways.clone().find(|way| wanted(way));
    find(&|way| language.allows(way))
        .or_else(|| find(&|way| way.fits_stage_and_api(language)))
        .or_else(|| find(&|_| true))
        .unwrap_or(Availability::extension(&[]))
}

#[cfg(test)]
mod tests;
