//! The functions that reach past the invocation: derivatives, barriers, votes and atomics.

use tepui_ir::AtomicOp;
use tepui_ir::Intrinsic::{self, *};
use tepui_ir::Scalar::{F32, I32};

use super::Operation::{Atomic, Derivative, Intrinsic as Op};
use super::Slot::{Constrained, T};
use super::{FLAG, GEN_FH, KNOWN_INT, ONE, Row, SCOPES, Slot, VOID, WORD, fixed, row};
use crate::builtins::Constraint;
use crate::language::Extension::*;
use crate::language::{Availability, Stages};

const DERIVATIVES: &Availability = &Availability::since(110, 300)
    .or(&[OesStandardDerivatives])
    .in_stages(Stages::DERIVATIVES);
const FINE: &Availability = &Availability::desktop(450)
    .or(&[ArbDerivativeControl])
    .in_stages(Stages::DERIVATIVES);
const INTERPOLATION: &Availability = &Availability::since(400, 320)
    .or(&[ArbGpuShader5, OesShaderMultisampleInterpolation])
    .in_stages(Stages::FRAGMENT);
const GEOMETRY: &Availability = &Availability::ALWAYS.in_stages(Stages::GEOMETRY);
const STREAMS: &Availability = &Availability::desktop(400)
    .or(&[ArbGpuShader5])
    .in_stages(Stages::GEOMETRY);
const BARRIER: &Availability =
    &Availability::ALWAYS.in_stages(Stages::TESS_CONTROL.union(Stages::WORKGROUPS));
const MEMORY_BARRIER: &Availability =
    &Availability::since(400, 310).or(&[ArbShaderImageLoadStore, ArbComputeShader]);
const TYPED_BARRIER: &Availability = &Availability::since(420, 310).or(&[
    ArbComputeShader,
    ArbShaderImageLoadStore,
    ArbShaderStorageBufferObject,
]);
const COUNTER_BARRIER: &Availability = &TYPED_BARRIER.opengl_only();
const COMPUTE: &Availability = &Availability::ALWAYS.in_stages(Stages::WORKGROUPS);
const FIXED_FUNCTION: &Availability = &Availability::desktop(110)
    .removed_from_core(140)
    .in_stages(Stages::VERTEX)
    .opengl_only();
const VOTE: &Availability = &Availability::desktop(460);
const VOTE_ARB: &Availability = &Availability::extension(&[ArbShaderGroupVote]);

const COUNTERS: &Availability = &Availability::since(420, 310)
    .or(&[ArbShaderAtomicCounters])
    .opengl_only();
const COUNTER_OPS: &Availability = &Availability::desktop(460).opengl_only();
const COUNTER_OPS_ARB: &Availability =
    &Availability::extension(&[ArbShaderAtomicCounterOps]).opengl_only();

const INTERPOLANT: Slot = Constrained(&T, Constraint::ShaderInput);
const STREAM: Slot = Constrained(&fixed(I32, 1), Constraint::Stream);

const fn interpolate(intrinsic: Intrinsic, parameters: &'static [Slot]) -> Row {
    row(
        intrinsic.name(),
        INTERPOLATION,
        GEN_FH,
        parameters,
        T,
        Op(intrinsic),
    )
    .precision_of_first(1)
}

const fn action(
    intrinsic: Intrinsic,
    availability: &'static Availability,
    parameters: &'static [Slot],
) -> Row {
    row(
        intrinsic.name(),
        availability,
        ONE,
        parameters,
        VOID,
        Op(intrinsic),
    )
}

const fn counter(name: &'static str, availability: &'static Availability, op: AtomicOp) -> Row {
    const ALL: &[Slot] = &[Slot::Handle(tepui_ir::Opaque::AtomicCounter), WORD, WORD];
    let parameters = ALL.split_at(1 + op.data_count()).0;
    row(name, availability, ONE, parameters, WORD, Atomic(op)).highp()
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    row("dFdx", DERIVATIVES, GEN_FH, &[T], T, Derivative(Ddx)),
    row("dFdy", DERIVATIVES, GEN_FH, &[T], T, Derivative(Ddy)),
    row("fwidth", DERIVATIVES, GEN_FH, &[T], T, Derivative(Fwidth)),
    row("dFdxFine", FINE, GEN_FH, &[T], T, Derivative(DdxFine)),
    row("dFdyFine", FINE, GEN_FH, &[T], T, Derivative(DdyFine)),
    row("fwidthFine", FINE, GEN_FH, &[T], T, Derivative(FwidthFine)),
    row("dFdxCoarse", FINE, GEN_FH, &[T], T, Derivative(DdxCoarse)),
    row("dFdyCoarse", FINE, GEN_FH, &[T], T, Derivative(DdyCoarse)),
    row("fwidthCoarse", FINE, GEN_FH, &[T], T, Derivative(FwidthCoarse)),
    interpolate(InterpolateAtCentroid, &[INTERPOLANT]),
    interpolate(InterpolateAtSample, &[INTERPOLANT, fixed(I32, 1)]),
    interpolate(InterpolateAtOffset, &[INTERPOLANT, fixed(F32, 2)]),

    action(EmitVertex, GEOMETRY, &[]),
    action(EndPrimitive, GEOMETRY, &[]),
    action(EmitStreamVertex, STREAMS, &[STREAM]),
    action(EndStreamPrimitive, STREAMS, &[STREAM]),
    action(Barrier, BARRIER, &[]),
    action(MemoryBarrier, MEMORY_BARRIER, &[]),
    row("memoryBarrier", SCOPES, ONE, &[KNOWN_INT; 3], VOID, Op(ScopedMemoryBarrier)),
    action(ControlBarrier, SCOPES, &[KNOWN_INT; 4]),
    action(MemoryBarrierAtomicCounter, COUNTER_BARRIER, &[]),
    action(MemoryBarrierBuffer, TYPED_BARRIER, &[]),
    action(MemoryBarrierImage, TYPED_BARRIER, &[]),
    action(MemoryBarrierShared, COMPUTE, &[]),
    action(GroupMemoryBarrier, COMPUTE, &[]),
    row("ftransform", FIXED_FUNCTION, ONE, &[], fixed(F32, 4), Op(FixedTransform)),
    row("anyInvocation", VOTE, ONE, &[FLAG], FLAG, Op(AnyInvocation)),
    row("anyInvocationARB", VOTE_ARB, ONE, &[FLAG], FLAG, Op(AnyInvocation)),
    row("allInvocations", VOTE, ONE, &[FLAG], FLAG, Op(AllInvocations)),
    row("allInvocationsARB", VOTE_ARB, ONE, &[FLAG], FLAG, Op(AllInvocations)),
    row("allInvocationsEqual", VOTE, ONE, &[FLAG], FLAG, Op(AllInvocationsEqual)),
    row("allInvocationsEqualARB", VOTE_ARB, ONE, &[FLAG], FLAG, Op(AllInvocationsEqual)),

    
    counter("atomicCounter", COUNTERS, AtomicOp::Load),
    counter("atomicCounterIncrement", COUNTERS, AtomicOp::Increment),
    counter("atomicCounterDecrement", COUNTERS, AtomicOp::Decrement),
    counter("atomicCounterSubtract", COUNTER_OPS, AtomicOp::Subtract),
    counter("atomicCounterSubtractARB", COUNTER_OPS_ARB, AtomicOp::Subtract),
    counter("atomicCounterAdd", COUNTER_OPS, AtomicOp::Add),
    counter("atomicCounterAddARB", COUNTER_OPS_ARB, AtomicOp::Add),
    counter("atomicCounterMin", COUNTER_OPS, AtomicOp::Min),
    counter("atomicCounterMinARB", COUNTER_OPS_ARB, AtomicOp::Min),
    counter("atomicCounterMax", COUNTER_OPS, AtomicOp::Max),
    counter("atomicCounterMaxARB", COUNTER_OPS_ARB, AtomicOp::Max),
    counter("atomicCounterAnd", COUNTER_OPS, AtomicOp::And),
    counter("atomicCounterAndARB", COUNTER_OPS_ARB, AtomicOp::And),
    counter("atomicCounterOr", COUNTER_OPS, AtomicOp::Or),
    counter("atomicCounterOrARB", COUNTER_OPS_ARB, AtomicOp::Or),
    counter("atomicCounterXor", COUNTER_OPS, AtomicOp::Xor),
    counter("atomicCounterXorARB", COUNTER_OPS_ARB, AtomicOp::Xor),
    counter("atomicCounterExchange", COUNTER_OPS, AtomicOp::Exchange),
    counter("atomicCounterExchangeARB", COUNTER_OPS_ARB, AtomicOp::Exchange),
    counter("atomicCounterCompSwap", COUNTER_OPS, AtomicOp::CompareExchange),
    counter("atomicCounterCompSwapARB", COUNTER_OPS_ARB, AtomicOp::CompareExchange),
];
