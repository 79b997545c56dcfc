//! Writes a module as SPIR-V, for Vulkan or OpenGL.

mod options;

pub use options::{BindingBases, Options, Version};

use tepui_ir::Module;
use tepui_source::{Diagnostic, SourceMap, Span};

/// The words of a module that `tepui_opt::optimise` has made ready.
pub fn write(
    _module: Module,
    _options: &Options,
    _sources: &SourceMap,
) -> Result<Vec<u32>, Diagnostic> {
    Err(Diagnostic::error(
        Span::NONE,
        "SPIR-V output is not supported yet",
    ))
}

/// Assembly text for what [`write`] gave, which `spirv-as` turns back into the same module.
pub fn disassemble(_words: &[u32]) -> String {
    "; disassembly is not supported yet\n".to_owned()
}
