//! What a shader says in SPIR-V's own terms, by `GL_EXT_spirv_intrinsics`.

use crate::{Const, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RawOperand {
    /// The words of a known scalar.
    Literal(Const),
    /// The id of a constant.
    Id(Const),
    Type(Type),
    Text(String),
}

/// An execution mode, a decoration or a type: its number, and what follows that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RawItem {
    pub number: u32,
    pub operands: Vec<RawOperand>,
}

/// A function that is declared with `spirv_instruction`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RawInstruction {
    /// The extended instruction set, if the opcode is not one of SPIR-V's own.
    pub set: Option<String>,
    pub opcode: u32,
    pub parameters: Vec<RawPassing>,
}

/// How an argument of a [`RawInstruction`] is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RawPassing {
    /// The id of its value. A handle is loaded.
    Value,
    Literal,
    Pointer,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RawSpirv {
    pub extensions: Vec<String>,
    pub capabilities: Vec<u32>,
    pub modes: Vec<RawItem>,
    /// By [`crate::Qualifiers::decorations`].
    pub decorations: Vec<Vec<RawItem>>,
    /// By [`crate::Special::Raw`].
    pub types: Vec<RawItem>,
    /// By the first operand of [`crate::Intrinsic::Raw`].
    pub instructions: Vec<RawInstruction>,
}

impl RawSpirv {
    pub fn is_empty(&self) -> bool {
        *self == RawSpirv::default()
    }
}
