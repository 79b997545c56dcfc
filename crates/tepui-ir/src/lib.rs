//! The intermediate representation: typed SSA with structured control flow.
//!
//! A [`Module`] is one shader stage: its types, constants, global variables and functions. A
//! function's [`Body`] is a tree of [`Region`]s, each a list of instructions that ends in a
//! terminator. `if`, `switch`, `loop` and `block` own regions and have results.
//!
//! - **Dominance is scope.** A value is visible from its definition to the end of its region,
//!   nested regions included. It leaves only as an operand of a terminator.
//! - **Bodies are written once.** A [`Builder`] appends; a pass builds a new body from the old.
//!   So there are no use lists, and an operand always has a lower index than its user.
//! - **Memory is explicit.** Variables are pointers, read by `load` and written by `store`.
//!   Value types carry no layout or precision: pointers carry the first, instructions the second.
//! - **Nothing is implicit.** The operands of a component-wise op all have the result's number of
//!   components, and only `convert` and `bitcast` change a scalar type.
//!
//! [`Op`] documents each instruction, and [`eval`] is the meaning of the pure ones.

mod body;
mod builder;
mod constants;
pub mod eval;
mod fold;
mod id;
mod inventory;
pub mod layout;
mod limits;
mod module;
mod nesting;
mod op;
mod shader;
pub mod text;
mod types;
mod verify;

pub use body::{
    Body, CaseLabel, Control, ControlHint, Inst, MAX_REGION_DEPTH, Mode, Origin, Region, Value,
    ValueKind, Values,
};
pub use builder::{Builder, Operands};
pub use constants::{Const, ConstData, Constants};
pub use inventory::Inventory;
pub use limits::{Limit, Limits};
pub use module::*;
pub use nesting::Exit;
pub use op::*;
pub use shader::{Api, Profile, Stage, Version};
pub use types::*;
pub use verify::{VerifyError, verify, verify_body};
