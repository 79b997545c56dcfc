//! Rules for building matrices, arrays and structs, and for taking values apart.

use tepui_ir::{Op, Type, Value};

use super::loads;
use crate::rebuild::Folder;

pub fn extract(b: &mut Folder, ty: Type, whole: Value, index: u32) -> Option<Value> {
    match b.body().view(whole)? {
        (Op::Shuffle(lanes), sources) => {
            let lane = lanes.get(index as usize);
            let source = sources[lane.source];
            Some(b.extract(source, lane.component as u32))
        }
        (Op::Construct, parts) => parts.get(index as usize).copied(),
        (Op::Load, &[pointer]) => loads::load_part(b, ty, pointer, index),
        _ => None,
    }
}

/// A whole that is put together from all of its own parts.
pub fn construct(b: &mut Folder, ty: Type, parts: &[Value]) -> Option<Value> {
    let whole_of = |position: usize| match b.body().view(parts[position])? {
        (Op::Extract(index), &[whole]) if index as usize == position => Some(whole),
        _ => None,
    };
    let whole = whole_of(0).filter(|&whole| b.ty(whole) == ty)?;
    (1..parts.len())
        .all(|position| whole_of(position) == Some(whole))
        .then_some(whole)
}
