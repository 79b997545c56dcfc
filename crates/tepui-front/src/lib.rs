//! The front end: GLSL text to IR.
//!
//! [`preprocess`] turns bytes into tokens. [`compile`] then parses and checks them in one pass, into
//! a typed tree, and lowers the functions that can be reached. [`language`] and `builtins` hold, as
//! constant data, what each version and extension offers.

mod builtins;
mod check;
pub mod language;
mod lower;
mod number;
mod options;
pub mod preprocess;
pub mod token;
mod tree;

pub use options::Options;
use tepui_ir::Module;
use tepui_source::{Diagnostics, Names, Span};

use crate::preprocess::Preprocessed;

/// Checks a preprocessed shader and lowers it to IR. Gives `None` after reporting an error.
pub fn compile(
    preprocessed: &Preprocessed,
    names: Names,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let Some(language) = preprocessed.language() else {
        diagnostics.error(Span::NONE, "the stage of the shader is not known");
        return None;
    };
    let (mut module, tree) = check::check(preprocessed, language, names, options, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    lower::lower(&tree, &mut module, options);
    Some(module)
}
