//! Writes a module as SPIR-V, for Vulkan or OpenGL.
//!
//! `lower` first takes out of the module what SPIR-V cannot say, and `writer` then appends words
//! in one walk. `disassemble` reads those words back as text.

mod count;
mod disassemble;
mod lower;
mod options;
mod writer;

pub use count::instruction_count;
pub use disassemble::disassemble;
pub use options::{BindingBases, Options, Version};

use tepui_ir::Module;
use tepui_source::{Diagnostic, SourceMap};

/// The words of a module that `tepui_opt::optimise` has made ready.
pub fn write(
    mut module: Module,
    options: &Options,
    sources: &SourceMap,
) -> Result<Vec<u32>, Diagnostic> {
    lower::lower(&mut module, options)?;
    writer::write(&module, options, sources)
}
