//! Built-in functions of which passes need to know only the effects.
//!
//! The operands and the result are those of the GLSL function, whose name each row gives.

use super::{Alu, Effects};
use crate::id::named_enum;

const NONE: Effects = Effects::empty();
const DERIVATIVE: Effects = Effects::DERIVATIVE;
const SUBGROUP: Effects = Effects::SUBGROUP;
const SYNCHRONISES: Effects = Effects::SYNCHRONISES;
const READS: Effects = Effects::READS;
const UPDATES: Effects = READS.union(Effects::WRITES);
const TERMINATES: Effects = Effects::TERMINATES;
/// Other invocations or shaders take part, and may change any memory that they can see.
const COOPERATES: Effects = UPDATES.union(SYNCHRONISES).union(SUBGROUP);
/// Ends the invocation, and hands on what it has written.
const HANDS_ON: Effects = COOPERATES.union(TERMINATES);
const SUBGROUP_READS: Effects = SUBGROUP.union(READS);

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

    // The rest are those of Vulkan's extensions.
    /// The same value, which may differ between invocations where it indexes resources.
    NonUniform = "nonuniformEXT", NONE;
    /// `reference`: a pointer to its block.
    Dereference = "dereference", NONE;
    /// Between references, `u64` and `u32x2`, keeping the address.
    CastAddress = "cast_address", NONE;
    /// All zeros, of a type for which no constant can be written out.
    Null = "null", NONE;
    /// The invocation goes on as a helper, whose stores have no effect.
    Demote = "demote", TERMINATES;
    IsHelper = "helperInvocationEXT", READS;
    Terminate = "terminateInvocation", TERMINATES;
    BeginInterlock = "beginInvocationInterlockARB", SYNCHRONISES;
    EndInterlock = "endInvocationInterlockARB", SYNCHRONISES;
    ControlBarrier = "controlBarrier", COOPERATES;
    /// `memoryBarrier` with a scope and semantics.
    ScopedMemoryBarrier = "scoped_memory_barrier", SYNCHRONISES;
    Clock = "clockARB", UPDATES;
    Clock2x32 = "clock2x32ARB", UPDATES;
    RealtimeClock = "clockRealtimeEXT", UPDATES;
    RealtimeClock2x32 = "clockRealtime2x32EXT", UPDATES;
    /// The format is a constant array of `u32` characters, and a zero.
    DebugPrintf = "debugPrintfEXT", UPDATES;
    Assume = "assumeEXT", UPDATES;
    Expect = "expectEXT", NONE;
    TexelsResident = "sparseTexelsResidentARB", NONE;
    IntegerDot = "dotEXT", NONE;
    IntegerDotAdd = "dotAccSatEXT", NONE;
    PackedDot = "dotPacked4x8EXT", NONE;
    PackedDotAdd = "dotPacked4x8AccSatEXT", NONE;
    /// The first operand is a constant index into [`crate::RawSpirv::instructions`]. It may read
    /// and write what the others point to.
    Raw = "spirv_instruction", COOPERATES;

    Ballot64 = "ballotARB", SUBGROUP;
    ReadInvocation = "readInvocationARB", SUBGROUP;
    ReadFirstInvocation = "readFirstInvocationARB", SUBGROUP;
    SubgroupBarrier = "subgroupBarrier", COOPERATES;
    SubgroupMemoryBarrier = "subgroupMemoryBarrier", SYNCHRONISES;
    SubgroupMemoryBarrierBuffer = "subgroupMemoryBarrierBuffer", SYNCHRONISES;
    SubgroupMemoryBarrierShared = "subgroupMemoryBarrierShared", SYNCHRONISES;
    SubgroupMemoryBarrierImage = "subgroupMemoryBarrierImage", SYNCHRONISES;
    Elect = "subgroupElect", SUBGROUP;
    SubgroupAll = "subgroupAll", SUBGROUP;
    SubgroupAny = "subgroupAny", SUBGROUP;
    SubgroupAllEqual = "subgroupAllEqual", SUBGROUP;
    Broadcast = "subgroupBroadcast", SUBGROUP;
    BroadcastFirst = "subgroupBroadcastFirst", SUBGROUP;
    Ballot = "subgroupBallot", SUBGROUP;
    InverseBallot = "subgroupInverseBallot", SUBGROUP;
    BallotBitExtract = "subgroupBallotBitExtract", NONE;
    BallotBitCount = "subgroupBallotBitCount", NONE;
    BallotInclusiveBitCount = "subgroupBallotInclusiveBitCount", SUBGROUP;
    BallotExclusiveBitCount = "subgroupBallotExclusiveBitCount", SUBGROUP;
    BallotFindLsb = "subgroupBallotFindLSB", NONE;
    BallotFindMsb = "subgroupBallotFindMSB", NONE;
    Shuffle = "subgroupShuffle", SUBGROUP;
    ShuffleXor = "subgroupShuffleXor", SUBGROUP;
    ShuffleUp = "subgroupShuffleUp", SUBGROUP;
    ShuffleDown = "subgroupShuffleDown", SUBGROUP;
    Rotate = "subgroupRotate", SUBGROUP;
    ClusteredRotate = "subgroupClusteredRotate", SUBGROUP;
    QuadBroadcast = "subgroupQuadBroadcast", SUBGROUP;
    QuadSwapHorizontal = "subgroupQuadSwapHorizontal", SUBGROUP;
    QuadSwapVertical = "subgroupQuadSwapVertical", SUBGROUP;
    QuadSwapDiagonal = "subgroupQuadSwapDiagonal", SUBGROUP;
    QuadAll = "subgroupQuadAll", SUBGROUP;
    QuadAny = "subgroupQuadAny", SUBGROUP;
    // In the order that `as_reduction` counts on.
    SubgroupAdd = "subgroupAdd", SUBGROUP;
    SubgroupMul = "subgroupMul", SUBGROUP;
    SubgroupMin = "subgroupMin", SUBGROUP;
    SubgroupMax = "subgroupMax", SUBGROUP;
    SubgroupAnd = "subgroupAnd", SUBGROUP;
    SubgroupOr = "subgroupOr", SUBGROUP;
    SubgroupXor = "subgroupXor", SUBGROUP;
    InclusiveAdd = "subgroupInclusiveAdd", SUBGROUP;
    InclusiveMul = "subgroupInclusiveMul", SUBGROUP;
    InclusiveMin = "subgroupInclusiveMin", SUBGROUP;
    InclusiveMax = "subgroupInclusiveMax", SUBGROUP;
    InclusiveAnd = "subgroupInclusiveAnd", SUBGROUP;
    InclusiveOr = "subgroupInclusiveOr", SUBGROUP;
    InclusiveXor = "subgroupInclusiveXor", SUBGROUP;
    ExclusiveAdd = "subgroupExclusiveAdd", SUBGROUP;
    ExclusiveMul = "subgroupExclusiveMul", SUBGROUP;
    ExclusiveMin = "subgroupExclusiveMin", SUBGROUP;
    ExclusiveMax = "subgroupExclusiveMax", SUBGROUP;
    ExclusiveAnd = "subgroupExclusiveAnd", SUBGROUP;
    ExclusiveOr = "subgroupExclusiveOr", SUBGROUP;
    ExclusiveXor = "subgroupExclusiveXor", SUBGROUP;
    ClusteredAdd = "subgroupClusteredAdd", SUBGROUP;
    ClusteredMul = "subgroupClusteredMul", SUBGROUP;
    ClusteredMin = "subgroupClusteredMin", SUBGROUP;
    ClusteredMax = "subgroupClusteredMax", SUBGROUP;
    ClusteredAnd = "subgroupClusteredAnd", SUBGROUP;
    ClusteredOr = "subgroupClusteredOr", SUBGROUP;
    ClusteredXor = "subgroupClusteredXor", SUBGROUP;

    SetMeshOutputs = "SetMeshOutputsEXT", SYNCHRONISES;
    EmitMeshTasks = "EmitMeshTasksEXT", HANDS_ON;

    /// The last operand is the `location` of the payload. Here and in `rayQueryInitializeEXT`, an
    /// address may stand for the pointer to the acceleration structure.
    TraceRay = "traceRayEXT", COOPERATES;
    /// The last operand is the `location` of the data.
    ExecuteCallable = "executeCallableEXT", COOPERATES;
    /// It may end the invocation, and changes `gl_RayTmaxEXT`.
    ReportIntersection = "reportIntersectionEXT", HANDS_ON;
    IgnoreIntersection = "ignoreIntersectionEXT", HANDS_ON;
    TerminateRay = "terminateRayEXT", HANDS_ON;
    QueryInitialize = "rayQueryInitializeEXT", UPDATES;
    QueryProceed = "rayQueryProceedEXT", UPDATES;
    QueryTerminate = "rayQueryTerminateEXT", UPDATES;
    QueryGenerate = "rayQueryGenerateIntersectionEXT", UPDATES;
    QueryConfirm = "rayQueryConfirmIntersectionEXT", UPDATES;
    QueryRayTMin = "rayQueryGetRayTMinEXT", READS;
    QueryRayFlags = "rayQueryGetRayFlagsEXT", READS;
    QueryWorldRayOrigin = "rayQueryGetWorldRayOriginEXT", READS;
    QueryWorldRayDirection = "rayQueryGetWorldRayDirectionEXT", READS;
    QueryIsOpaque = "rayQueryGetIntersectionCandidateAABBOpaqueEXT", READS;
    QueryType = "rayQueryGetIntersectionTypeEXT", READS;
    QueryT = "rayQueryGetIntersectionTEXT", READS;
    QueryCustomIndex = "rayQueryGetIntersectionInstanceCustomIndexEXT", READS;
    QueryInstanceId = "rayQueryGetIntersectionInstanceIdEXT", READS;
    QueryRecordOffset = "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT", READS;
    QueryGeometryIndex = "rayQueryGetIntersectionGeometryIndexEXT", READS;
    QueryPrimitiveIndex = "rayQueryGetIntersectionPrimitiveIndexEXT", READS;
    QueryBarycentrics = "rayQueryGetIntersectionBarycentricsEXT", READS;
    QueryFrontFace = "rayQueryGetIntersectionFrontFaceEXT", READS;
    QueryObjectRayDirection = "rayQueryGetIntersectionObjectRayDirectionEXT", READS;
    QueryObjectRayOrigin = "rayQueryGetIntersectionObjectRayOriginEXT", READS;
    QueryObjectToWorld = "rayQueryGetIntersectionObjectToWorldEXT", READS;
    QueryWorldToObject = "rayQueryGetIntersectionWorldToObjectEXT", READS;
    /// It gives what GLSL's function has as its `out` parameter.
    QueryVertexPositions = "rayQueryGetIntersectionTriangleVertexPositionsEXT", READS;

    /// `array, element, stride, layout`: gives the matrix.
    MatrixLoad = "coopMatLoad", SUBGROUP_READS;
    /// `matrix, array, element, stride, layout`
    MatrixStore = "coopMatStore", COOPERATES;
    /// `a, b, c, operands`
    MatrixMulAdd = "coopMatMulAdd", SUBGROUP;
    /// `matrix`: how many components each invocation holds. Only the operand's type matters.
    MatrixLength = "matrix_length", NONE;
    /// From a scalar of the component's type, or from a matrix of the same shape.
    MatrixConvert = "matrix_convert", SUBGROUP;
    MatrixNeg = "matrix_neg", SUBGROUP;
    MatrixAdd = "matrix_add", SUBGROUP;
    MatrixSub = "matrix_sub", SUBGROUP;
    /// By a matrix, a component at a time, or by a scalar.
    MatrixTimes = "matrix_times", SUBGROUP;
    MatrixDiv = "matrix_div", SUBGROUP;
}

impl Intrinsic {
    pub const fn effects(self) -> Effects {
        EFFECTS[self as usize]
    }

    /// Whether it is one of Vulkan's extensions.
    pub const fn is_extended(self) -> bool {
        self as u8 >= Intrinsic::NonUniform as u8
    }

    /// Whether GLSL has it as a statement, without parentheses.
    pub const fn is_statement(self) -> bool {
        use Intrinsic::*;
        matches!(self, Demote | Terminate | IgnoreIntersection | TerminateRay)
    }

    /// What one of `subgroupAdd` and its kin combines with, and over which lanes.
    pub const fn as_reduction(self) -> Option<(Alu, Scan)> {
        use Alu::{Add, And, Max, Min, Mul, Or, Xor};
        const OPS: [Alu; 7] = [Add, Mul, Min, Max, And, Or, Xor];
        const SCANS: [Scan; 4] = [Scan::All, Scan::Inclusive, Scan::Exclusive, Scan::Clustered];
        let position = (self as usize).wrapping_sub(Intrinsic::SubgroupAdd as usize);
        match position < OPS.len() * SCANS.len() {
            true => Some((OPS[position % OPS.len()], SCANS[position / OPS.len()])),
            false => None,
        }
    }
}

/// The lanes that a reduction combines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    All,
    Inclusive,
    Exclusive,
    Clustered,
}
