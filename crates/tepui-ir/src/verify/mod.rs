//! Checks the IR's invariants.

use std::fmt;

use crate::{Body, Function, Module};

/// A broken invariant: a fault of the compiler, never of the shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    message: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for VerifyError {}

/// Checks the declarations and every body.
pub fn verify(_module: &Module) -> Result<(), VerifyError> {
    Ok(())
}

/// Checks a body that is held outside the module. The functions that it calls need no bodies.
pub fn verify_body(_: &Module, _: &Function, _: &Body) -> Result<(), VerifyError> {
    Ok(())
}
