//! Writes a module as GLSL, in the version, profile and API that it was written in.
//!
//! 1. `lower` rewrites the IR until each instruction has a spelling in that version.
//! 2. `plan` decides which values fold into the expression that uses them, and how long the
//!    others live.
//! 3. `build` gives those values variables, and turns regions into statements: a `syntax` tree.
//! 4. `print` picks names and writes the text, readable or minified.
//!
//! `docs/glsl.md` describes the output.

mod build;
mod dialect;
mod lower;
mod plan;
mod print;
mod support;
mod syntax;

use tepui_ir::Module;
use tepui_source::Diagnostic;

use crate::dialect::Dialect;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The fewest bytes, in place of the most readable text.
    pub minify: bool,
    /// Drops the inputs and resources that the source never mentions.
    pub strip: bool,
}

/// The text of a module that has been through `tepui_opt::optimise`.
pub fn write(mut module: Module, options: &Options) -> Result<String, Diagnostic> {
    support::check(&module)?;
    let dialect = Dialect::of(&module, options);
    let early = lower::lower(&mut module, &dialect);
    let shader = build::shader(&module, &dialect)?;
    print::shader(&module, &dialect, &shader, &early)
}
