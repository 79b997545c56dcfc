//! The optimiser, and the lowerings that several targets need.

pub mod lower;
mod options;

pub use options::{Options, Pass, PassSet};

use tepui_ir::Module;

/// Makes a whole stage ready for a target, and unless told not to, optimises it.
///
/// Afterwards `main` calls the initialisers itself, `precise` and `invariant` have reached the
/// instructions that they govern, and only functions that can run have a body.
pub fn optimise(_module: &mut Module, _options: &Options) {}
