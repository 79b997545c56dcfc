//! Warnings about code that is legal, but whose result is undefined.
//!
//! They read the IR as the front end writes it, so they are the same at every level of
//! optimisation and for every target. Where a check cannot be sure, it says nothing.

mod divergence;
mod flow;
mod indices;
mod memory;
mod returns;
mod uninitialized;

use tepui_ir::{Body, FunctionId, Module};
use tepui_source::{Diagnostics, Lint, Location, Span};

/// Runs the checks that `diagnostics` wants. `is_unit` says that other units may join the module.
pub fn check(module: &Module, is_unit: bool, diagnostics: &mut Diagnostics) {
    if diagnostics.wants(Lint::Uninitialized) {
        uninitialized::check(module, is_unit, diagnostics);
    }
    if diagnostics.wants(Lint::MissingReturn) {
        returns::check(module, diagnostics);
    }
    if diagnostics.wants(Lint::IndexOutOfRange) {
        indices::check(module, diagnostics);
    }
    if diagnostics.wants(Lint::DivergentDerivative) {
        divergence::check(module, diagnostics);
    }
}

fn bodies(module: &Module) -> impl Iterator<Item = (FunctionId, &Body)> {
    let body = |id| Some((id, module.function(id).body.as_ref()?));
    module.function_ids().filter_map(body)
}

/// An instruction knows only where it starts.
fn at(location: Location) -> Span {
    Span::new(location, location)
}
