//! What the caller decides about a compilation.

use tepui_ir::{Api, Limits};

#[derive(Clone, Debug)]
pub struct Options {
    pub limits: Limits,
    /// Inputs, outputs and loose uniforms must have a `location`, as SPIR-V asks unless
    /// something assigns them later.
    pub requires_locations: bool,
    /// Blocks and opaque uniforms must have a `binding`, likewise.
    pub requires_bindings: bool,
    /// The source is one unit of a stage. `main` and the stage's layout may be missing, a
    /// prototype may stay undefined, and every function is lowered.
    pub is_unit: bool,
    /// Each local and parameter is a variable in memory, where a debugger finds it.
    pub keeps_variables: bool,
}

impl Options {
    /// For a whole stage that needs no locations or bindings, with the API's usual limits.
    pub const fn new(api: Api) -> Options {
        Options {
            limits: Limits::new(api),
            requires_locations: false,
            requires_bindings: false,
            is_unit: false,
            keeps_variables: false,
        }
    }
}
