//! Writes the text of a shader.

mod declarations;
mod expressions;
mod functions;
mod header;
mod interface;
mod literals;
mod names;
mod precision;
mod qualifiers;
mod reserved;
mod text;

use tepui_ir::{FunctionId, Module};
use tepui_source::{Diagnostic, Span};

use crate::dialect::Dialect;
use crate::syntax::{Shader, Variable};
use names::Names;
use precision::Defaults;
pub use reserved::words as reserved_words;
use text::Text;

/// The `early` functions come before the interface, and so see all built-in functions.
pub fn shader(
    module: &Module,
    dialect: &Dialect,
    shader: &Shader,
    early: &[FunctionId],
) -> Result<String, Diagnostic> {
    let structs = declarations::used_structs(module, shader);
    let mut printer = Printer {
        module,
        dialect,
        names: Names::new(module, dialect, shader, &structs),
        defaults: Defaults::choose(module, shader, &structs),
        text: Text::new(dialect.minify),
        variables: &[],
        hidden: None,
    };
    printer.header();
    printer.scalar_constants(shader);
    printer.structs(&structs);
    printer.subroutine_types();
    printer.aggregate_constants(shader);
    let (before, after): (Vec<_>, Vec<_>) =
        (shader.functions.iter()).partition(|function| early.contains(&function.id));
    before
        .into_iter()
        .for_each(|function| printer.function(function));
    // A specialisation constant has been declared already.
    let is_constant = |name: &mut String| {
        module
            .spec_constants
            .iter()
            .any(|one| module.names.text(one.name) == name)
    };
    printer.hidden = printer.hidden.take_if(is_constant);
    printer.text.paragraph();
    printer.globals(shader);
    after
        .into_iter()
        .for_each(|function| printer.function(function));

    match printer.hidden {
        None => Ok(printer.text.finish()),
        Some(name) => {
            let global = module
                .globals
                .iter()
                .find(|global| module.names.text(global.name) == name);
            let message = format!(
                "an interface name that hides the built-in function `{name}` is not supported"
            );
            Err(Diagnostic::error(
                global.map_or(Span::NONE, |global| global.span),
                message,
            ))
        }
    }
}

struct Printer<'a> {
    module: &'a Module,
    dialect: &'a Dialect,
    names: Names<'a>,
    defaults: Defaults,
    text: Text,
    /// Those of the function that is being written.
    variables: &'a [Variable],
    /// A built-in function that is needed, but whose name the interface has taken.
    hidden: Option<String>,
}
