//! The `gl_Max` and `gl_Min` constants.

use tepui_ir::{Const, Constants, Precision};

use super::Limits;
use crate::language::{Availability, Language};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinConstant(u8);

#[allow(unused_variables)]
impl BuiltinConstant {
    pub fn from_name(name: &str) -> Option<BuiltinConstant> {
        None
    }

    pub fn all() -> impl Iterator<Item = BuiltinConstant> {
        std::iter::empty()
    }

    pub fn name(self) -> &'static str {
        ""
    }

    pub fn availability(self) -> Availability {
        Availability::ALWAYS
    }

    /// An `int`, or an `ivec3`.
    pub fn value(self, limits: &Limits, constants: &mut Constants) -> Const {
        constants.i32(0)
    }

    pub fn precision(self, language: &Language) -> Precision {
        Precision::None
    }
}
