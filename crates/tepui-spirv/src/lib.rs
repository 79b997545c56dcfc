//! Writes a module as SPIR-V, for Vulkan or OpenGL.
//!
//! `lower` first takes out of the module what SPIR-V cannot say, and `writer` then appends words
//! in one walk. `disassemble` reads those words back as text, and [`reflect`] as an interface.

mod count;
mod disassemble;
mod lower;
mod options;
pub mod reflect;
mod writer;

pub use count::instruction_count;
pub use disassemble::disassemble;
pub use options::{Options, Version};

use tepui_ir::Module;
use tepui_source::{Diagnostic, SourceMap};

use crate::reflect::Reflection;

/// The words of a module that `tepui_opt::optimise` has made ready.
pub fn write(
    mut module: Module,
    options: &Options,
    sources: &SourceMap,
) -> Result<Vec<u32>, Diagnostic> {
    let only_stored = lower::lower(&mut module, options)?;
    writer::write(&module, options, sources, None, &only_stored)
}

/// The same words, and their interface. That has its names even if the words are stripped.
pub fn write_and_reflect(
    mut module: Module,
    options: &Options,
    sources: &SourceMap,
) -> Result<(Vec<u32>, Reflection), Diagnostic> {
    let only_stored = lower::lower(&mut module, options)?;
    let mut reflection = Reflection::default();
    let words = writer::write(
        &module,
        options,
        sources,
        Some(&mut reflection),
        &only_stored,
    )?;
    Ok((words, reflection))
}
