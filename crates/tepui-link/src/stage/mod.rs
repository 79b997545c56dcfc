//! Makes one module of the units of a stage.

mod calls;
mod functions;
mod globals;
mod import;
mod lengths;
mod modes;
mod redeclarations;

use tepui_ir::{Module, Profile};
use tepui_source::{Diagnostics, Names, Span};

use self::import::Merged;
use crate::declared::the_shader;

/// Links one or more units of the same stage. Gives `None` after an error.
///
/// The result is a whole stage: it has `main` and its layout, every array has its length, and
/// exactly the functions that can run have a body.
pub fn link_stage(mut units: Vec<Module>, diagnostics: &mut Diagnostics) -> Option<Module> {
    let errors = diagnostics.error_count();
    let mut module = match units.len() {
        0 | 1 => units.pop()?,
        _ => merge(units, diagnostics)?,
    };
    module.named_constants.clear();
    calls::check_and_prune(&mut module, diagnostics);
    if modes::is_complete(&module, diagnostics) {
        lengths::size_per_vertex_arrays(&mut module, diagnostics);
    }
    (diagnostics.error_count() == errors).then_some(module)
}

fn merge(units: Vec<Module>, diagnostics: &mut Diagnostics) -> Option<Module> {
    let first = &units[0];
    if units.iter().any(|unit| unit.version.is_es()) {
        let message = format!(
            "{} has several units, but GLSL ES allows one",
            the_shader(first)
        );
        diagnostics.error(Span::NONE, message);
        return None;
    }
    let is_special = |unit: &Module| {
        !unit.raw.is_empty()
            || unit
                .types
                .iter()
                .any(|(ty, _)| unit.types.as_special(ty).is_some())
    };
    if units.iter().any(is_special) {
        let message = "in a stage of several units, buffer references, cooperative matrices and \
                       SPIR-V intrinsics are not supported";
        diagnostics.error(Span::NONE, message);
        return None;
    }
    let mut version = first.version;
    for unit in &units {
        version.number = version.number.max(unit.version.number);
        if unit.version.profile == Profile::Compatibility {
            version.profile = Profile::Compatibility;
        }
    }
    let errors = diagnostics.error_count();
    redeclarations::check(&units, diagnostics);
    globals::check_constants(&units, diagnostics);
    let mut merged = Merged::new(Module::new(
        first.stage,
        version,
        first.api,
        Names::default(),
    ));
    for unit in units {
        merged.add(unit, diagnostics);
    }
    (diagnostics.error_count() == errors).then(|| merged.finish())
}
