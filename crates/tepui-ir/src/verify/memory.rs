//! Checks variables, pointers and what goes through them.

use super::instruction::{Typed, WRONG_COUNT, WRONG_OPERAND, WRONG_RESULT};
use super::{Check, is_value_type, require};
use crate::{AddressSpace, ArrayLength, AtomicOp, Op, Opaque, Type};

pub(super) fn check(inst: &Typed) -> Check {
    if inst.op == Op::Variable {
        let held = inst.result.pointee();
        require(is_value_type(inst.module, held), WRONG_RESULT)?;
        inst.takes(&[])?;
        return inst.gives(held.local_pointer());
    }
    let pointer = *inst.types.first().ok_or(WRONG_COUNT)?;
    require(pointer.is_pointer(), "the first operand must be a pointer")?;
    let held = pointer.pointee();
    match inst.op {
        Op::Access => access(pointer, inst),
        Op::Load => {
            holds_value(pointer, inst)?;
            inst.takes(&[pointer])?;
            inst.gives(held)
        }
        Op::Store => write(pointer, held, inst),
        Op::StoreMasked(mask) => {
            require(
                held.is_vector() && !mask.is_empty() && mask.0 >> held.width() == 0,
                "the mask must name components of a vector",
            )?;
            write(pointer, held.with_width(mask.count()), inst)
        }
        Op::Copy => {
            let [_, source] = inst.operand_types()?;
            require(
                source.is_pointer()
                    && source.pointee() == held
                    && inst.module.types.is_aggregate(held),
                "both operands must point to the same array or struct type",
            )?;
            write(pointer, source, inst)
        }
        Op::ArrayLength => {
            require(
                inst.module.types.as_array(held).is_some(),
                "the operand must point to an array",
            )?;
            inst.takes(&[pointer])?;
            inst.gives(Type::I32)
        }
        Op::Atomic(op) => atomic(op, pointer, inst),
        _ => Err("the verifier does not know this op"),
    }
}

fn is_runtime_array(ty: Type, inst: &Typed) -> bool {
    matches!(
        inst.module.types.as_array(ty),
        Some((_, ArrayLength::Runtime))
    )
}

fn holds_value(pointer: Type, inst: &Typed) -> Check {
    let held = pointer.pointee();
    require(
        is_value_type(inst.module, held) && !is_runtime_array(held, inst),
        "an opaque handle or a runtime array cannot be a value",
    )
}

fn write(pointer: Type, second: Type, inst: &Typed) -> Check {
    require(
        !pointer.space().is_some_and(AddressSpace::is_read_only),
        "this memory is read-only",
    )?;
    holds_value(pointer, inst)?;
    inst.takes(&[pointer, second])?;
    inst.gives(Type::VOID)
}

fn access(root: Type, inst: &Typed) -> Check {
    let types = &inst.module.types;
    require(inst.operands.len() > 1, WRONG_COUNT)?;
    require(
        !matches!(inst.body.view(inst.operands[0]), Some((Op::Access, _))),
        "the root of an access cannot be an access",
    )?;
    let mut pointer = root;
    for (&index, index_type) in inst.operands.iter().zip(&inst.types).skip(1) {
        require(
            index_type.is_scalar() && index_type.is_integer(),
            WRONG_OPERAND,
        )?;
        let mut member = 0;
        if types.as_struct(pointer.pointee()).is_some() {
            let known = inst.module.as_integer(index);
            let known = known.ok_or("an index into a struct must be a constant")?;
            member = u32::try_from(known).unwrap_or(u32::MAX);
        }
        pointer = types.part_pointer(pointer, member);
        require(pointer.pointee() != Type::ERROR, "the part does not exist")?;
    }
    inst.gives(pointer)
}

fn atomic(op: AtomicOp, pointer: Type, inst: &Typed) -> Check {
    if inst.handle(0) == Some(Opaque::AtomicCounter) {
        return atomic_data(op, Type::U32, &inst.types[1..], inst);
    }
    let held = pointer.pointee();
    let is_shared = matches!(
        pointer.space(),
        Some(
            AddressSpace::StorageBlock
                | AddressSpace::Physical
                | AddressSpace::Workgroup
                | AddressSpace::TaskPayload
        )
    );
    require(
        is_shared && held.is_scalar() && !held.is_bool(),
        "an atomic needs a counter, or a number in storage or workgroup memory",
    )?;
    require_general_atomic(op)?;
    atomic_data(op, held, &inst.types[1..], inst)
}

pub(super) fn require_general_atomic(op: AtomicOp) -> Check {
    use AtomicOp::*;
    require(
        !matches!(op, Subtract | Increment | Decrement),
        "only a counter has this atomic",
    )
}

/// Checks the data and result of an atomic on a `held`.
pub(super) fn atomic_data(op: AtomicOp, held: Type, data: &[Type], inst: &Typed) -> Check {
    let (data, scope) = data.split_at_checked(op.data_count()).ok_or(WRONG_COUNT)?;
    require(
        scope.is_empty() || scope.len() == op.scope_count(),
        WRONG_COUNT,
    )?;
    require(
        data.iter().all(|&ty| ty == held) && scope.iter().all(|&ty| ty == Type::I32),
        WRONG_OPERAND,
    )?;
    inst.gives(if op == AtomicOp::Store {
        Type::VOID
    } else {
        held
    })
}
