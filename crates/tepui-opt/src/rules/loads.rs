//! Rules for loads from memory that never changes.

use tepui_ir::{AddressSpace, Op, Operands, Qualifier, Type, Value};

use crate::analysis::memory;
use crate::rebuild::Folder;

/// An entry of a constant table, at constant indices.
#[inline]
pub fn load(b: &mut Folder, pointer: Value) -> Option<Value> {
    let (root, indices) = b.body().path(pointer);
    let global = b.module().global(root.as_global()?);
    if global.space != AddressSpace::Private
        || !global.qualifiers.flags.contains(Qualifier::READONLY)
    {
        return None;
    }
    let mut part = global.initialiser?;
    for index in Operands::from_slice(indices) {
        let index = u32::try_from(b.module().as_integer(index)?).ok()?;
        part = b.raw.module.constant_part(part, index)?;
    }
    Some(part.into())
}

/// Loads just one element or member, in place of taking it from the loaded whole.
pub fn load_part(b: &mut Folder, ty: Type, pointer: Value, index: u32) -> Option<Value> {
    let is_aggregate = b.module().types.is_aggregate(b.ty(pointer).pointee());
    if !is_aggregate || !memory::is_constant(b.module(), b.body(), pointer) {
        return None;
    }
    let part = b.access_part(pointer, index);
    Some(b.emit(Op::Load, ty, &[part]))
}
