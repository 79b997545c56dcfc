//! The signature of each [`Intrinsic`].

use super::instruction::{Typed, WRONG_OPERAND, WRONG_RESULT};
use super::{Check, is_value_type, require};
use crate::layout::Layout;
use crate::{AddressSpace, Intrinsic, Scalar, Type};

pub(super) fn check(intrinsic: Intrinsic, inst: &Typed) -> Check {
    use Intrinsic::*;
    let result = inst.result;
    let signature = |operands: &[Type], result: Type| {
        inst.takes(operands)?;
        inst.gives(result)
    };
    let on_floats = |operands: &[Type]| {
        require(
            result.is_float() && result.is_scalar_or_vector(),
            WRONG_RESULT,
        )?;
        inst.takes(operands)
    };
    let interpolant = result.pointer(AddressSpace::Input, Layout::NONE);
    match intrinsic {
        Ddx | Ddy | Fwidth | DdxFine | DdyFine | FwidthFine | DdxCoarse | DdyCoarse
        | FwidthCoarse => on_floats(&[result]),
        InterpolateAtCentroid => on_floats(&[interpolant]),
        InterpolateAtSample => on_floats(&[interpolant, Type::I32]),
        InterpolateAtOffset => on_floats(&[interpolant, Type::VEC2]),
        EmitStreamVertex | EndStreamPrimitive => signature(&[Type::I32], Type::VOID),
        AnyInvocation | AllInvocations | AllInvocationsEqual => {
            signature(&[Type::BOOL], Type::BOOL)
        }
        FixedTransform => signature(&[Type::matrix(Scalar::F32, 4, 4), Type::VEC4], Type::VEC4),
        EmitVertex
        | EndPrimitive
        | Barrier
        | MemoryBarrier
        | MemoryBarrierAtomicCounter
        | MemoryBarrierBuffer
        | MemoryBarrierImage
        | MemoryBarrierShared
        | GroupMemoryBarrier => signature(&[], Type::VOID),
        NonUniform => inst.takes(&[result]),
        Dereference => dereference(inst),
        CastAddress => cast_address(inst),
        _ if intrinsic.is_statement() => signature(&[], Type::VOID),
        _ if intrinsic.as_reduction().is_some() => {
            require(inst.types.first() == Some(&result), WRONG_RESULT)
        }
        // The overloads of the others are the front end's to know.
        _ => require(
            result == Type::VOID || is_value_type(inst.module, result),
            WRONG_RESULT,
        ),
    }
}

fn dereference(inst: &Typed) -> Check {
    let [reference] = inst.operand_types()?;
    let reference = inst.module.types.as_reference(reference);
    let pointer = reference.and_then(|reference| reference.pointer_type());
    inst.gives(pointer.ok_or(WRONG_OPERAND)?)
}

fn cast_address(inst: &Typed) -> Check {
    let is_address = |ty: Type| {
        [Type::scalar(Scalar::U64), Type::vector(Scalar::U32, 2)].contains(&ty)
            || inst.module.types.as_reference(ty).is_some()
    };
    let [from] = inst.operand_types()?;
    require(is_address(from) && is_address(inst.result), WRONG_OPERAND)
}
