//! The outputs that the application names for transform feedback must exist.

use rustc_hash::FxHashSet;
use tepui_ir::{AddressSpace, Module, Stage, Type, TypeData};
use tepui_source::{Diagnostic, Span, nearest};

use crate::compare::Agreement;
use crate::declared::{Declared, the_shader};

/// Each name that the application captures must be an output of the last stage before fragments.
pub(super) fn check(stages: &[Module], captured: &[String]) -> Agreement {
    let is_marker = |name: &str| name == "gl_NextBuffer" || name.starts_with("gl_SkipComponents");
    let mut seen = FxHashSet::default();
    for name in captured.iter().filter(|name| !is_marker(name)) {
        let error = |message| Diagnostic::error(Span::NONE, message);
        let Some(module) = stages.iter().rfind(|module| module.stage < Stage::Fragment) else {
            return Err(error(format!(
                "`{name}` is captured, but no stage outputs vertices"
            )));
        };
        if !seen.insert(name) {
            return Err(error(format!("`{name}` is captured twice")));
        }
        let outputs = named_outputs(module);
        let starts_name = |(output, _): &&(String, Type)| {
            let rest = name.strip_prefix(output.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        let fault = match outputs.iter().find(starts_name) {
            Some((output, ty)) if has_part(module, *ty, &name[output.len()..]) => continue,
            Some((output, ty)) => {
                format!(
                    "`{output}`, of type `{}`, has no such part",
                    module.type_name(*ty)
                )
            }
            None => format!("{} has no such output", the_shader(module)),
        };
        let known = outputs.iter().map(|output| output.0.as_str());
        let error = error(format!("`{name}` is captured, but {fault}"));
        return Err(error.with_suggestion(nearest(name, known)));
    }
    Ok(())
}

/// The outputs as OpenGL names them. The members of a block without an instance name stand alone.
fn named_outputs(module: &Module) -> Vec<(String, Type)> {
    let mut outputs = vec![("gl_Position".to_owned(), Type::VEC4)];
    for output in Declared::all_in(module, AddressSpace::Output) {
        match output.global.name.is_none() {
            true => outputs.extend(output.members().map(|one| (one.name.to_owned(), one.ty))),
            false => outputs.push((output.name.to_owned(), output.ty)),
        }
    }
    outputs
}

/// Whether a path such as `[1].colour` leads to elements and members that a type has.
fn has_part(module: &Module, mut ty: Type, path: &str) -> bool {
    for step in path.split(['.', '[']).skip(1) {
        let part = match (module.types.data(ty), step.strip_suffix(']')) {
            (Some(&TypeData::Array(element, length)), Some(index)) => {
                let index = index.parse::<u32>().ok();
                index
                    .filter(|&index| index < length.for_layout())
                    .map(|_| element)
            }
            (Some(TypeData::Struct(definition)), None) => {
                let mut members = definition.members.iter();
                members
                    .find(|one| module.names.text(one.name) == step)
                    .map(|one| one.ty)
            }
            _ => None,
        };
        let Some(part) = part else { return false };
        ty = part;
    }
    !module
        .types
        .as_struct(module.types.innermost(ty))
        .is_some_and(|one| one.is_block)
}
