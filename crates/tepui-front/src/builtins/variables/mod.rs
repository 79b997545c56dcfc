//! Built-in variables and their struct types, declared at their first use.

use tepui_ir::{AddressSpace, Global, Member, Type, Types};
use tepui_source::Names;

use super::Limits;
use crate::language::{Availability, Language};

/// The name of a built-in variable. What it stands for depends on the stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinVariable(u16);

bitflags::bitflags! {
    /// What a shader may change by declaring a built-in variable again, outside `gl_PerVertex`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Redeclaration: u8 {
        /// The length of an array that has none yet.
        const LENGTH = 1;
        /// `smooth`, `flat` and `noperspective`.
        const INTERPOLATION = 1 << 1;
        /// `origin_upper_left` and `pixel_center_integer`.
        const COORDINATE_CONVENTIONS = 1 << 2;
        /// `depth_any` and its kin.
        const DEPTH_LAYOUT = 1 << 3;
        /// Nothing, or only `invariant`, `precise` and a precision.
        const VERBATIM = 1 << 4;
    }
}

#[allow(unused_variables)]
impl BuiltinVariable {
    pub fn from_name(name: &str) -> Option<BuiltinVariable> {
        None
    }

    pub fn all() -> impl Iterator<Item = BuiltinVariable> {
        std::iter::empty()
    }

    pub fn name(self) -> &'static str {
        ""
    }

    /// A way to have it that `language` meets, or else the nearest.
    pub fn availability(self, language: &Language) -> Availability {
        Availability::ALWAYS
    }

    /// Its declaration, with `builtin` set but for `gl_in` and `gl_out`, whose members have it.
    ///
    /// `gl_TexCoord`, `gl_ClipDistance`, `gl_CullDistance`, `gl_out` and a geometry shader's `gl_in`
    /// have [`ArrayLength::Implicit`](tepui_ir::ArrayLength), and so have the first three as members.
    pub fn declare(
        self,
        language: &Language,
        limits: &Limits,
        names: &mut Names,
        types: &mut Types,
    ) -> Global {
        Global::new(names.intern(self.name()), Type::ERROR, AddressSpace::Input)
    }

    /// The most elements that an implicitly sized one may have.
    pub fn max_length(self, limits: &Limits) -> Option<u32> {
        None
    }

    /// Empty if it may not be declared again.
    pub fn redeclaration(self, language: &Language) -> Redeclaration {
        Redeclaration::empty()
    }

    /// The members of this stage's `in` or `out` block of built-ins, of which a redeclaration
    /// lists some: `gl_PerVertex`, or for a fragment shader's inputs `gl_PerFragment`.
    pub fn block_members(
        space: AddressSpace,
        language: &Language,
        limits: &Limits,
        names: &mut Names,
        types: &mut Types,
    ) -> Vec<Member> {
        Vec::new()
    }
}

/// The type of some uniform state, such as `gl_LightSourceParameters`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinStruct(u8);

#[allow(unused_variables)]
impl BuiltinStruct {
    pub fn from_name(name: &str) -> Option<BuiltinStruct> {
        None
    }

    pub fn all() -> impl Iterator<Item = BuiltinStruct> {
        std::iter::empty()
    }

    pub fn name(self) -> &'static str {
        ""
    }

    pub fn availability(self) -> Availability {
        Availability::ALWAYS
    }

    /// Its type, which is the same at each call.
    pub fn declare(self, language: &Language, names: &mut Names, types: &mut Types) -> Type {
        Type::ERROR
    }
}
