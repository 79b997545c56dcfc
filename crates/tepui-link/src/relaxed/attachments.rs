//! Turns framebuffer fetch into reads of input attachments, one for each colour attachment.

use tepui_ir::{
    AddressSpace, Dimension, GlobalId, Image, ImageOp, Lanes, LayoutId, Module, Op, Opaque,
    Qualifier, Scalar, Type,
};
use tepui_source::Diagnostic;

use super::edit::{self, find_or_declare};
use super::legacy::elements_in_use;
use crate::interface::ports;

pub(super) fn read_as_subpass_inputs(module: &mut Module) -> Result<(), Diagnostic> {
    for id in module.global_ids() {
        let global = module.global(id);
        if !global.reads_framebuffer() {
            continue;
        }
        let length = module
            .types
            .as_array(global.ty)
            .map(|array| array.1.for_layout());
        if global.space == AddressSpace::Output {
            let first = location(module, id)?;
            let flags = &mut module.global_mut(id).qualifiers.flags;
            flags.remove(Qualifier::FETCHED | Qualifier::NONCOHERENT);
            fill(module, id, first, length);
        } else {
            let length = elements_in_use(module, id).or(length);
            let private = edit::shadow(module, id);
            let last_colours = module.global_mut(id);
            (last_colours.space, last_colours.builtin) = (AddressSpace::Private, None);
            fill(module, private, 0, length);
        }
    }
    Ok(())
}

fn location(module: &Module, output: GlobalId) -> Result<u32, Diagnostic> {
    let global = module.global(output);
    let is_alone = || (ports(module, AddressSpace::Output).len() == 1).then_some(0);
    let location = global.qualifiers.get(LayoutId::Location).or_else(is_alone);
    location.ok_or_else(|| {
        let message = "an `inout` variable without a location, beside other outputs, \
            is not supported with `--relaxed`";
        Diagnostic::error(global.span, message)
    })
}

/// Starts `main` by reading the attachments from `first` on into a variable, or into `length` of
/// its elements.
fn fill(module: &mut Module, target: GlobalId, first: u32, length: Option<u32>) {
    let global = module.global(target);
    let ty = module.types.innermost(global.ty);
    let component = global.qualifiers.get(LayoutId::Component).unwrap_or(0) as usize;
    let texel = ty.component().unwrap_or(Scalar::F32);
    let inputs: Vec<GlobalId> = (0..length.unwrap_or(1))
        .map(|element| declare_input(module, first.saturating_add(element), texel))
        .collect();
    edit::on_entry(module, |out| {
        for (element, input) in (0..).zip(inputs) {
            let load = Op::Image(ImageOp::SubpassLoad);
            let colour = out.emit(load, Type::vector(texel, 4), &[input.into()]);
            let own = out.shuffle(&[colour], Lanes::swizzle(component..component + ty.width()));
            let pointer = match length {
                Some(_) => out.access_part(target.into(), element),
                None => target.into(),
            };
            out.raw.store(pointer, own);
        }
    });
}

fn declare_input(module: &mut Module, attachment: u32, texel: Scalar) -> GlobalId {
    let ty = module.types.opaque(Opaque::Storage(Image {
        texel,
        dimension: Dimension::Subpass,
        arrayed: false,
        multisampled: false,
        shadow: false,
    }));
    let name = format!("gl_InputAttachment_{attachment}");
    let id = find_or_declare(module, &name, ty, AddressSpace::Uniform);
    let qualifiers = &mut module.global_mut(id).qualifiers;
    qualifiers.resolve(LayoutId::InputAttachmentIndex, attachment);
    id
}
