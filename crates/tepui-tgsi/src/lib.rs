//! The TGSI back end: Gallium's shader language, as virglrenderer takes it.
//!
//! `lower` removes what TGSI lacks. `select` then turns each value into channels of registers,
//! asking `layout` where each variable lives. The `passes` improve that [`code`] and merge its
//! temporaries, and `text` writes it. The [`Interface`] tells a driver what to put where.

pub mod code;
mod interface;
mod layout;
mod lower;
mod passes;
mod select;
mod text;

use tepui_ir::Module;
use tepui_opt::Pass;
use tepui_opt::lower::lowered::main_span;
use tepui_source::{Diagnostic, Span};

pub use code::Shader;
pub use interface::Interface;
pub use passes::merge_temps;
pub use text::{ParseError, parse};

/// A stage, and its part of the side-car.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// It displays as TGSI text.
    pub shader: Shader,
    pub interface: Interface,
}

/// Compiles an optimised stage, whose inputs and outputs have locations.
pub fn compile(mut module: Module, options: &tepui_opt::Options) -> Result<Compiled, Diagnostic> {
    if let Some((span, what)) = module.first_extended_use() {
        return Err(unsupported(span, &what));
    }
    let subroutines = lower::lower(&mut module, options)?;
    let mut layout = layout::Layout::new(&module, &subroutines);
    let mut code = select::select(&module, &mut layout)?;
    passes::run(&mut code, module.stage, options);
    if code.declared_temporaries() > code::MAX_REGISTERS.into() {
        return Err(too_many(
            main_span(&module),
            "temporaries",
            code::MAX_REGISTERS,
        ));
    }
    let compiled = layout.finish(code);
    if options.passes.contains(Pass::MergeTemps) {
        options.print_after(Pass::MergeTemps, || compiled.shader.to_string());
    }
    Ok(compiled)
}

fn too_many(span: Span, what: &str, limit: u32) -> Diagnostic {
    Diagnostic::error(
        span,
        format!("the shader needs more than TGSI's {limit} {what}"),
    )
}

fn unsupported(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(span, format!("{what} is not supported in TGSI"))
}
