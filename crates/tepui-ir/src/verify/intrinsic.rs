//! The signature of each [`Intrinsic`].

use super::instruction::{Typed, WRONG_RESULT};
use super::{Check, require};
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
    }
}
