//! Settles the lengths that only the whole stage decides.

use tepui_ir::{
    AddressSpace, ArrayLength, Body, Module, Op, Primitive, Qualifier, Stage, Type, Types, Value,
};
use tepui_source::Diagnostics;

use crate::compare::has_open_length;
use crate::declared::Declared;

/// Sizes a geometry shader's inputs and a tessellation control shader's outputs by the stage's
/// layout, which may stand in another unit than they do.
pub(super) fn size_per_vertex_arrays(module: &mut Module, diagnostics: &mut Diagnostics) {
    let modes = &module.modes;
    let (space, vertices) = match module.stage {
        Stage::Geometry => (AddressSpace::Input, modes.input_primitive.map(vertex_count)),
        Stage::TessControl => (AddressSpace::Output, modes.output_vertices),
        _ => return,
    };
    let Some(vertices) = vertices else {
        return;
    };
    let mut has_changed = false;
    for id in module.global_ids() {
        let array = Declared::new(module, module.global(id));
        let Some((element, length)) = module.types.as_array(array.ty) else {
            continue;
        };
        let length = length.for_layout();
        if array.space != space || !module.is_per_vertex(array.global) || length == vertices {
            continue;
        }
        if length > vertices || !has_open_length(array) {
            let message =
                format!("{array} is for {length} vertices, but the stage's layout has {vertices}");
            diagnostics.report(array.error(message));
            continue;
        }
        let ty = module.types.array(element, ArrayLength::Literal(vertices));
        let global = module.global_mut(id);
        global.ty = ty;
        global.qualifiers.flags -= Qualifier::IMPLICIT_LENGTH;
        has_changed = true;
    }
    if has_changed {
        retype_accesses(module);
    }
}

fn vertex_count(primitive: Primitive) -> u32 {
    match primitive {
        Primitive::Points => 1,
        Primitive::Lines | Primitive::LineStrip | Primitive::Isolines => 2,
        Primitive::Triangles | Primitive::TriangleStrip => 3,
        Primitive::LinesAdjacency | Primitive::Quads => 4,
        Primitive::TrianglesAdjacency => 6,
    }
}

/// The dimensions of `ty` around another element.
pub(super) fn with_innermost(types: &mut Types, ty: Type, innermost: Type) -> Type {
    match types.as_array(ty) {
        Some((element, length)) => {
            let element = with_innermost(types, element, innermost);
            types.array(element, length)
        }
        None => innermost,
    }
}

/// Gives each pointer into a global the type that follows from the global's own, which may have
/// grown. GLSL has no other use of an array whose length is open.
pub(super) fn retype_accesses(module: &mut Module) {
    for id in module.function_ids() {
        let Some(mut body) = module.function_mut(id).body.take() else {
            continue;
        };
        for value in (0..body.value_count()).map(Value::local) {
            if let Some(ty) = access_type(module, &body, value) {
                body.set_type(value, ty);
            }
        }
        module.function_mut(id).body = Some(body);
    }
}

fn access_type(module: &Module, body: &Body, value: Value) -> Option<Type> {
    let (Op::Access, [root, indices @ ..]) = body.view(value)? else {
        return None;
    };
    let root = module.global(root.as_global()?).pointer_type();
    Some(indices.iter().fold(root, |ty, &index| {
        let member = module.as_integer(index).unwrap_or(0);
        module.types.part_pointer(ty, member as u32)
    }))
}
