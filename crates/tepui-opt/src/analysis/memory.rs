//! What memory can change, and which pointers can meet.

use tepui_ir::layout::{Layout, Packing};
use tepui_ir::{AddressSpace, Body, Global, Module, Qualifier, Type, Value};

/// Whether what a pointer points to is the same throughout the invocation.
#[inline]
pub fn is_constant(module: &Module, body: &Body, pointer: Value) -> bool {
    let Some(global) = body.path(pointer).0.as_global() else {
        return false;
    };
    let global = module.global(global);
    match global.space {
        AddressSpace::Private => global.qualifiers.flags.contains(Qualifier::READONLY),
        space => space.is_read_only() && !global.qualifiers.flags.contains(Qualifier::VOLATILE),
    }
}

/// Whether a pointer leads into a buffer or into `shared` memory, where the two sides of a copy
/// may overlap.
pub fn is_in_buffer(pointer: Type) -> bool {
    pointer.layout().packing != Packing::None || pointer.space() == Some(AddressSpace::Workgroup)
}

/// The memory qualifiers of what a pointer points to: those of its variable and block member.
pub fn qualifiers(module: &Module, body: &Body, pointer: Value) -> Qualifier {
    let (root, indices) = body.path(pointer);
    let (mut ty, whole) = match root.as_global().map(|global| module.global(global)) {
        Some(global) => (global.ty, global.qualifiers.flags),
        // The members of a reference's block have the block's qualifiers too.
        None if is_referenced(body, root) => (body.inst(root).ty.pointee(), Qualifier::empty()),
        None => return Qualifier::empty(),
    };
    for &index in indices {
        if let Some(block) = module.types.as_struct(ty) {
            let member = module
                .as_integer(index)
                .and_then(|index| block.members.get(index as usize));
            return whole | member.map_or(Qualifier::empty(), |m| m.qualifiers.flags);
        }
        ty = module.types.part(ty, 0);
    }
    whole
}

/// Whether the root of a pointer is the block behind a buffer reference.
#[inline]
fn is_referenced(body: &Body, root: Value) -> bool {
    body.definition(root)
        .is_some_and(|inst| inst.ty.space() == Some(AddressSpace::Physical))
}

/// Whether two different roots may be the same memory, though neither is bound to a descriptor.
fn may_alias(module: &Module, body: &Body, roots: [Value; 2]) -> bool {
    let [one, other] = roots.map(|root| module.type_of(body, root));
    let is_storage = |ty: Type| ty.space().is_some_and(AddressSpace::is_storage);
    // All `shared` blocks lie at the start of the workgroup's memory.
    let is_shared_block =
        |ty: Type| ty.space() == Some(AddressSpace::Workgroup) && ty.layout() != Layout::NONE;
    (is_shared_block(one) && is_shared_block(other))
        || (is_storage(one)
            && is_storage(other)
            && roots.iter().any(|&root| is_referenced(body, root)))
}

/// Whether each load and store through a pointer must happen as written.
pub fn is_volatile(module: &Module, body: &Body, pointer: Value) -> bool {
    qualifiers(module, body, pointer).intersects(Qualifier::VOLATILE | Qualifier::ANY_COHERENT)
}

/// How the memory behind one pointer lies to that behind another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Same,
    Possible,
    None,
}

pub fn overlap(module: &Module, body: &Body, first: Value, second: Value) -> Overlap {
    let ((root, indices), (other_root, other_indices)) = (body.path(first), body.path(second));
    let storage = |root: Value| {
        let global = module.global(root.as_global()?);
        (global.space == AddressSpace::StorageBlock).then_some(global)
    };
    if root != other_root {
        return match (storage(root), storage(other_root)) {
            (Some(one), Some(other)) if may_share_buffer(one, other) => Overlap::Possible,
            _ if may_alias(module, body, [root, other_root]) => Overlap::Possible,
            _ => Overlap::None,
        };
    }
    // The blocks of an array are bound one by one, so two of them may be the same buffer.
    let block_dimensions = storage(root)
        .filter(|block| may_share_buffer(block, block))
        .map_or(0, |block| array_dimensions(module, block));
    let mut is_same = indices.len() == other_indices.len();
    for (position, (&one, &other)) in indices.iter().zip(other_indices).enumerate() {
        match (module.as_integer(one), module.as_integer(other)) {
            _ if one == other => {}
            (Some(one), Some(other)) if one == other => {}
            _ if position < block_dimensions => return Overlap::Possible,
            (Some(_), Some(_)) => return Overlap::None,
            _ => is_same = false,
        }
    }
    if is_same {
        Overlap::Same
    } else {
        Overlap::Possible
    }
}

fn may_share_buffer(one: &Global, other: &Global) -> bool {
    !(one.qualifiers.flags | other.qualifiers.flags).contains(Qualifier::RESTRICT)
}

fn array_dimensions(module: &Module, global: &Global) -> usize {
    let element = |&(ty, _): &_| module.types.as_array(ty);
    std::iter::successors(module.types.as_array(global.ty), element).count()
}
