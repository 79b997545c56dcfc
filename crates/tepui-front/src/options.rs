//! What the caller decides about a compilation.

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Inputs, outputs and loose uniforms must have a `location`, as SPIR-V asks unless
    /// something assigns them later.
    pub requires_locations: bool,
    /// Blocks and opaque uniforms must have a `binding`, likewise.
    pub requires_bindings: bool,
    /// The source is one unit of a stage. `main` and the stage's layout may be missing, a
    /// prototype may stay undefined, and every function is lowered.
    pub is_unit: bool,
}
