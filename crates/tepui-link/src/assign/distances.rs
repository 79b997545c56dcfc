//! Tells each stage what its neighbours do with clip and cull distances.

use tepui_ir::{AddressSpace, Body, Builtin, Module, Op, Value};
use tepui_opt::analysis::interface::{Part, distance_count};
use tepui_opt::lower::lowered::constant_path;

pub(super) fn link_distances(producer: &mut Module, consumer: &mut Module) {
    let [clips, culls] = [Builtin::ClipDistance, Builtin::CullDistance]
        .map(|builtin| distance_count(producer, AddressSpace::Output, builtin));
    consumer.linked_distances.first_cull_input = (culls > 0).then_some(clips);
    producer.linked_distances.are_unread = clips + culls > 0 && !reads_distances(consumer);
}

fn reads_distances(module: &Module) -> bool {
    let mut is_read = false;
    for body in module.functions.iter().filter_map(|f| f.body.as_ref()) {
        body.walk(Body::ROOT, &mut |_, inst| {
            let mut operands = body.operands(inst).iter();
            is_read |= inst.op != Op::Access
                && operands.any(|&operand| may_hold_distances(module, body, operand));
        });
    }
    is_read
}

/// Whether a value points to an input that is a distance, or to a whole block.
fn may_hold_distances(module: &Module, body: &Body, pointer: Value) -> bool {
    let (root, indices) = body.path(pointer);
    let is_input = |&id: &_| module.global(id).space == AddressSpace::Input;
    root.as_global().filter(is_input).is_some_and(|id| {
        let vertices = usize::from(module.is_per_vertex(module.global(id)));
        let path = constant_path(module, indices.get(vertices..).unwrap_or_default());
        let part = Part::find(module, id, &path);
        matches!(
            part.builtin,
            Some(Builtin::ClipDistance | Builtin::CullDistance)
        ) || module
            .types
            .as_struct(part.ty)
            .is_some_and(|one| one.is_block)
    })
}
