//! `--relaxed`: makes a Vulkan program of one that follows OpenGL's rules.
//!
//! It runs after the link checks and before the optimiser, which clears up after it and treats
//! the old built-in varyings as any others. `docs/relaxed.md` tells what the application sees.

mod attachments;
mod bindings;
mod conventions;
mod counters;
mod edit;
mod handles;
mod legacy;
mod rectangles;
mod uniforms;

use tepui_ir::{Api, Function, Module, Opaque, Stage, Type};
use tepui_opt::PassSet;
use tepui_opt::lower::{inline_calls, subroutines_to_switches};
use tepui_source::Diagnostic;

use crate::Separation;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub separation: Separation,
    /// Maps clip-space depth from OpenGL's range, -w to w, to Vulkan's, 0 to w.
    pub remap_depth: bool,
    /// Whether `gl_Position.y` will be negated, which turns the picture over.
    pub invert_y: bool,
    pub clip_planes: u32,
}

/// Translates linked stages, which are in the pipeline's order, or a lone one. Some of the
/// interface is left for [`assign_locations`](crate::assign_locations) and
/// [`assign_bindings`](crate::assign_bindings) to number.
pub fn translate(stages: &mut [Module], options: &Options) -> Result<(), Diagnostic> {
    let last_before_fragments = stages.iter().rposition(|one| one.stage < Stage::Fragment);
    for (index, module) in stages.iter_mut().enumerate() {
        prepare(module)?;
        legacy::separate_from_blocks(module);
        conventions::translate_inputs(module, options);
        if Some(index) == last_before_fragments && module.stage != Stage::TessControl {
            conventions::finish_vertices(module, options);
        }
        attachments::read_as_subpass_inputs(module)?;
        handles::flatten(module);
        rectangles::normalise(module);
        counters::move_to_buffers(module);
        module.api = Api::Vulkan;
    }
    legacy::declare(stages, options.separation)?;
    uniforms::gather(stages)?;
    bindings::drop_collisions(stages);
    Ok(())
}

/// Leaves only code that can run, in which each handle that will change is reached directly.
fn prepare(module: &mut Module) -> Result<(), Diagnostic> {
    let nothing = tepui_opt::Options {
        passes: PassSet::NONE,
        ..Default::default()
    };
    tepui_opt::optimise(module, &nothing);
    // Each stage has subroutine uniforms of its own.
    for (id, _) in subroutines_to_switches(module).uniforms {
        let name = module.names.text(module.global(id).name);
        let name = format!("{}.{name}", module.stage.short_name());
        module.global_mut(id).name = module.names.intern(&name);
    }
    inline_calls(module, |module, function: &Function| {
        let mut params = function.params.iter();
        params.any(|param| will_change(module, param.ty.pointee()))
    })
}

fn will_change(module: &Module, ty: Type) -> bool {
    match module.types.as_opaque(ty) {
        Some(Opaque::AtomicCounter) => true,
        Some(opaque) => rectangles::in_vulkan(opaque) != opaque,
        None => module.types.contents(ty).has_opaque,
    }
}
