//! The front end: GLSL text to IR.

pub mod builtins;
pub mod language;
pub mod number;
mod options;
pub mod preprocess;
pub mod token;

pub use options::Options;
use tepui_ir::Module;
use tepui_source::{Diagnostics, Names, Span};

use crate::preprocess::Preprocessed;

/// Checks a preprocessed shader and lowers it to IR. Gives `None` after reporting an error.
pub fn compile(
    _preprocessed: &Preprocessed,
    _names: Names,
    _options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    diagnostics.error(Span::NONE, "parsing is not supported yet");
    None
}
