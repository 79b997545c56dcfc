//! Transform feedback: what is captured must exist, and must fit its buffer.

use rustc_hash::FxHashSet;
use tepui_ir::layout::{Layout, Packing};
use tepui_ir::{AddressSpace, Api, LayoutId, Limit, Module, Stage, Type, TypeData};
use tepui_source::{Diagnostic, Span, nearest};

use super::Linker;
use super::overlap::{Claim, check_disjoint};
use super::pipeline::error_at_main;
use crate::compare::Agreement;
use crate::declared::{Declared, the_shader};

impl<'a> Linker<'a> {
    /// Checks the `xfb_` qualifiers of a stage.
    pub(super) fn check_feedback(&mut self, module: &'a Module) {
        if !module.modes.transform_feedback {
            return;
        }
        let outputs = Declared::all_in(module, AddressSpace::Output);
        let mut claims: Vec<Claim> = outputs
            .flat_map(|output| claims_of(output.of_one_vertex()))
            .collect();
        self.require(check_disjoint(&mut claims, |buffer, offset| {
            format!("offset {offset} of `xfb_buffer` {buffer}")
        }));
        let limits = self.options.limits;
        let most = match self.api {
            Api::OpenGl => {
                4 * u64::from(limits.count(Limit::MaxTransformFeedbackInterleavedComponents))
            }
            Api::Vulkan => u64::MAX,
        };
        let strides = &module.modes.xfb_strides;
        for &(buffer, stride) in strides.iter().filter(|one| u64::from(one.1) > most) {
            let message = format!(
                "`xfb_buffer` {buffer} has a stride of {stride} bytes, but the limit is {most}"
            );
            self.diagnostics.report(error_at_main(module, message));
        }
        for Claim {
            group,
            range,
            owner,
        } in claims
        {
            let stride = strides
                .iter()
                .find(|one| one.0 == group)
                .map(|one| u64::from(one.1));
            let has_doubles = module
                .types
                .contents(owner.ty)
                .has_scalar(|scalar| scalar.bits() == 64);
            let message = match stride {
                Some(stride) if range.end > stride => format!(
                    "{owner} ends at byte {}, past the `xfb_stride` of {stride}",
                    range.end
                ),
                Some(stride) if has_doubles && stride % 8 != 0 => {
                    format!("{owner} has doubles, so its `xfb_stride` must be a multiple of 8")
                }
                None if range.end > most => format!(
                    "{owner} ends at byte {}, but a stride is at most {most}",
                    range.end
                ),
                _ => continue,
            };
            self.diagnostics.report(owner.error(message));
        }
    }
}

/// The bytes that an output takes. Each element of an array of blocks has the next buffer.
fn claims_of(output: Declared<'_>) -> Vec<Claim<'_>> {
    /// No implementation has more buffers.
    const MAX_BUFFERS: u32 = 64;
    let first_buffer = output.layout(LayoutId::XfbBuffer).unwrap_or(0);
    let claim = |part: Declared<'_>, element: u32| {
        let size = Layout::new(Packing::Scalar)
            .extent(&part.module.types, part.ty)
            .size;
        let buffer = part.layout(LayoutId::XfbBuffer).unwrap_or(first_buffer);
        Some((
            buffer.saturating_add(element),
            part.layout(LayoutId::XfbOffset)?,
            size,
        ))
    };
    let parts: Vec<(Declared, u32)> = match output.block() {
        None => vec![(output, 0)],
        Some(_) => (0..output.element_count().min(MAX_BUFFERS))
            .flat_map(|element| output.members().map(move |member| (member, element)))
            .collect(),
    };
    let claims = parts.into_iter().filter_map(|(part, element)| {
        claim(part, element).map(|(buffer, offset, size)| Claim::new(buffer, offset, size, part))
    });
    claims.collect()
}

/// Each name that the application captures must be an output of the last stage before fragments.
pub(super) fn check_captured(stages: &[Module], captured: &[String]) -> Agreement {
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
