//! Built-in functions of which passes need to know only the effects.
//!
//! The operands and the result are those of the GLSL function, whose name each row gives.

use super::Effects;
use crate::id::named_enum;

const NONE: Effects = Effects::empty();
const DERIVATIVE: Effects = Effects::DERIVATIVE;
const SUBGROUP: Effects = Effects::SUBGROUP;
const SYNCHRONISES: Effects = Effects::SYNCHRONISES;

macro_rules! intrinsic_table {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $effects:ident;)*) => {
        named_enum! {
            Intrinsic { $($(#[$doc])* $variant = $name,)* }
        }

        const EFFECTS: &[Effects] = &[$($effects),*];
    };
}

intrinsic_table! {
    Ddx = "dFdx", DERIVATIVE;
    Ddy = "dFdy", DERIVATIVE;
    Fwidth = "fwidth", DERIVATIVE;
    DdxFine = "dFdxFine", DERIVATIVE;
    DdyFine = "dFdyFine", DERIVATIVE;
    FwidthFine = "fwidthFine", DERIVATIVE;
    DdxCoarse = "dFdxCoarse", DERIVATIVE;
    DdyCoarse = "dFdyCoarse", DERIVATIVE;
    FwidthCoarse = "fwidthCoarse", DERIVATIVE;

    /// The interpolant is a pointer to an input, or to a scalar or vector in one.
    InterpolateAtCentroid = "interpolateAtCentroid", NONE;
    InterpolateAtSample = "interpolateAtSample", DERIVATIVE;
    InterpolateAtOffset = "interpolateAtOffset", DERIVATIVE;

    /// Reads every output, and leaves them all undefined.
    EmitVertex = "EmitVertex", SYNCHRONISES;
    EndPrimitive = "EndPrimitive", SYNCHRONISES;
    EmitStreamVertex = "EmitStreamVertex", SYNCHRONISES;
    EndStreamPrimitive = "EndStreamPrimitive", SYNCHRONISES;

    Barrier = "barrier", SYNCHRONISES;
    MemoryBarrier = "memoryBarrier", SYNCHRONISES;
    MemoryBarrierAtomicCounter = "memoryBarrierAtomicCounter", SYNCHRONISES;
    MemoryBarrierBuffer = "memoryBarrierBuffer", SYNCHRONISES;
    MemoryBarrierImage = "memoryBarrierImage", SYNCHRONISES;
    MemoryBarrierShared = "memoryBarrierShared", SYNCHRONISES;
    GroupMemoryBarrier = "groupMemoryBarrier", SYNCHRONISES;

    AnyInvocation = "anyInvocation", SUBGROUP;
    AllInvocations = "allInvocations", SUBGROUP;
    AllInvocationsEqual = "allInvocationsEqual", SUBGROUP;

    /// `gl_ModelViewProjectionMatrix, gl_Vertex`, both as values: their product, computed
    /// exactly as the fixed-function pipeline does.
    FixedTransform = "ftransform", NONE;
}

impl Intrinsic {
    pub const fn effects(self) -> Effects {
        EFFECTS[self as usize]
    }
}
