//! Checks the IR's invariants, in time linear in the module. Debug builds run it after every pass.
//!
//! - **Declarations:** the types, address spaces and initialisers of globals; signatures; no
//!   function calls itself, directly or through others.
//! - **Structure:** each region ends in its only terminator and nests within
//!   [`MAX_REGION_DEPTH`](crate::MAX_REGION_DEPTH); an exit names a construct around it, and its
//!   arguments fit; a `switch` has distinct labels and one default.
//! - **Summary:** the nesting and the inventory that a body keeps are those of its code.
//! - **Scope:** an operand is defined earlier, in the same region or one around it.
//! - **Types:** the operands and result of every op, and the parts of the constants in use.
//! - **Memory:** an `access` starts at a variable or parameter and follows its type; nothing
//!   writes read-only memory; pointers pass through no region, and opaque handles are no values.
//! - **Calls:** arguments fit the parameters, and each `out` one is a variable of its own.

mod alu;
mod declarations;
mod instruction;
mod intrinsic;
mod memory;
mod regions;
mod summary;
mod texture;

use std::fmt;

use crate::{Body, Function, Module, Type, text};

/// A broken invariant: a fault of the compiler, never of the shader.
#[derive(Clone, PartialEq, Eq)]
pub struct VerifyError {
    message: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// As `Display`, so that `expect` prints the message's lines as lines.
impl fmt::Debug for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for VerifyError {}

/// Checks the declarations and every body.
pub fn verify(module: &Module) -> Result<(), VerifyError> {
    declarations::check(module).map_err(|message| VerifyError { message })?;
    for function in &module.functions {
        if let Some(body) = &function.body {
            verify_body(module, function, body)?;
        }
    }
    declarations::check_recursion(module).map_err(|message| VerifyError { message })
}

/// Checks a body that is held outside the module. The functions that it calls need no bodies.
pub fn verify_body(module: &Module, function: &Function, body: &Body) -> Result<(), VerifyError> {
    regions::check(module, function, body).map_err(|fault| {
        let mut message = format!("in @{}: {}", module.names.text(function.name), fault.rule);
        if let Some(value) = fault.value {
            message += "\n  ";
            message += &text::print_instruction(module, function, body, value);
        }
        VerifyError { message }
    })
}

/// The error is the rule that is broken.
type Check<T = ()> = Result<T, &'static str>;

fn require(holds: bool, rule: &'static str) -> Check {
    if holds { Ok(()) } else { Err(rule) }
}

/// Whether a value, as opposed to a pointer, can have this type.
fn is_value_type(module: &Module, ty: Type) -> bool {
    ty.is_numeric() || module.types.data(ty).is_some() && !module.types.contents(ty).has_opaque
}

/// Whether a variable can hold this type.
fn is_storable(module: &Module, ty: Type) -> bool {
    ty.is_numeric() || module.types.data(ty).is_some()
}
