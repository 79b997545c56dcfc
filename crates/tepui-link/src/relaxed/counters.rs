//! Makes a storage block of the atomic counters of each binding, at the offsets that they had.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tepui_ir::{
    AddressSpace, Alu, AtomicOp, BlockPacking, Global, GlobalId, Intrinsic, LayoutId, Member,
    Module, Op, Opaque, Qualifiers, Struct, Type, Types, Value,
};
use tepui_opt::rebuild::Folder;
use tepui_source::Name;

use super::edit;

pub(super) fn move_to_buffers(module: &mut Module) {
    let mut buffers: BTreeMap<u32, Vec<GlobalId>> = BTreeMap::new();
    for id in module.global_ids() {
        let global = module.global(id);
        let handle = module.types.as_opaque(module.types.innermost(global.ty));
        if handle == Some(Opaque::AtomicCounter) {
            let binding = global.qualifiers.get(LayoutId::Binding).unwrap_or(0);
            buffers.entry(binding).or_default().push(id);
        }
    }
    let mut homes: FxHashMap<GlobalId, (GlobalId, u32)> = FxHashMap::default();
    for (binding, mut counters) in buffers {
        counters.sort_by_key(|&id| module.global(id).qualifiers.get(LayoutId::Offset));
        let block = declare_block(module, binding, &counters);
        homes.extend(
            counters
                .into_iter()
                .zip((0..).map(|member| (block, member))),
        );
    }
    let barrier = Op::Intrinsic(Intrinsic::MemoryBarrierAtomicCounter);
    let mut has_barrier = false;
    edit::for_each_inst(module, |_, inst, _| has_barrier |= inst.op == barrier);
    if homes.is_empty() && !has_barrier {
        return;
    }
    edit::rewrite(module, |out, inst, operands| {
        if inst.op == barrier {
            return Some(out.emit(Op::Intrinsic(Intrinsic::MemoryBarrierBuffer), inst.ty, &[]));
        }
        let (root, indices) = out.body().path(*operands.first()?);
        let &(block, member) = homes.get(&root.as_global()?)?;
        let Op::Atomic(atomic) = inst.op else {
            return None;
        };
        let indices = indices.to_vec();
        let counters = out.access_part(block.into(), member);
        let counter = out.access(counters, &indices);
        Some(update(out, atomic, counter, &operands[1..]))
    });
    // The pointers to the counters are still there, though nothing uses them.
    edit::redirect(module, |_, id, _| {
        homes.contains_key(&id).then(|| id.into())
    });
    module.retain_globals(|id| !homes.contains_key(&id));
}

fn declare_block(module: &mut Module, binding: u32, counters: &[GlobalId]) -> GlobalId {
    let member = |&id: &GlobalId| {
        let counter = module.global(id).clone();
        let mut qualifiers = Qualifiers::default();
        let offset = counter.qualifiers.get(LayoutId::Offset).unwrap_or(0);
        qualifiers.resolve(LayoutId::Offset, offset);
        Member {
            name: counter.name,
            span: counter.span,
            ty: of_numbers(&mut module.types, counter.ty),
            qualifiers,
            builtin: None,
        }
    };
    let members: Vec<Member> = counters.iter().map(member).collect();
    let block = Struct {
        name: (module.names).intern(&format!("gl_AtomicCounterBlock_{binding}")),
        span: members[0].span,
        members,
        is_block: true,
    };
    let ty = module.types.add_struct(block);
    let mut global = Global::new(Name::NONE, ty, AddressSpace::StorageBlock);
    global.qualifiers.packing = Some(BlockPacking::Std430);
    global.is_mentioned = counters.iter().any(|&id| module.global(id).is_mentioned);
    global.is_written = global.is_mentioned;
    module.add_global(global)
}

/// A counter, or an array of them, with `uint` in its place.
fn of_numbers(types: &mut Types, ty: Type) -> Type {
    let Some((element, length)) = types.as_array(ty) else {
        return Type::U32;
    };
    let element = of_numbers(types, element);
    types.array(element, length)
}

/// Does with a buffer's atomics what only a counter has an op for.
fn update(out: &mut Folder, atomic: AtomicOp, counter: Value, data: &[Value]) -> Value {
    let addend = match atomic {
        AtomicOp::Load => out.constants().u32(0).into(),
        AtomicOp::Increment => out.constants().u32(1).into(),
        AtomicOp::Decrement => out.constants().u32(u32::MAX).into(),
        AtomicOp::Subtract => out.alu(Alu::Neg, Type::U32, data),
        _ => return out.emit(Op::Atomic(atomic), Type::U32, &[&[counter], data].concat()),
    };
    let before = out.emit(Op::Atomic(AtomicOp::Add), Type::U32, &[counter, addend]);
    match atomic {
        AtomicOp::Decrement => out.alu(Alu::Add, Type::U32, &[before, addend]),
        _ => before,
    }
}
