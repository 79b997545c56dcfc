//! The functions of the `GL_KHR_shader_subgroup` extensions, and of `GL_ARB_shader_ballot`.

use tepui_ir::Intrinsic::{self, *};
use tepui_ir::Scalar::{F16, I8, I16, I64, U8, U16, U32, U64};
use tepui_ir::{Alu, Scan};

use super::Shapes::ScalarsAndVectors;
use super::Slot::{Constrained, T};
use super::{
    BOOL, Class, DOUBLE, Domain, FLAG, FLOAT, INT, Row, Slot, UINT, VOID, WORD, fixed, intrinsic,
    single,
};
use crate::builtins::Constraint;
use crate::language::Extension::*;
use crate::language::{Availability, Stages};

const BASIC: &Availability = &Availability::extension(&[KhrShaderSubgroupBasic]);
const SHARED: &Availability = &BASIC.in_stages(Stages::WORKGROUPS);
const VOTE: &Availability = &Availability::extension(&[KhrShaderSubgroupVote]);
const BALLOT: &Availability = &Availability::extension(&[KhrShaderSubgroupBallot]);
const SHUFFLE: &Availability = &Availability::extension(&[KhrShaderSubgroupShuffle]);
const RELATIVE: &Availability = &Availability::extension(&[KhrShaderSubgroupShuffleRelative]);
const ARITHMETIC: &Availability = &Availability::extension(&[KhrShaderSubgroupArithmetic]);
const CLUSTERED: &Availability = &Availability::extension(&[KhrShaderSubgroupClustered]);
const QUAD: &Availability = &Availability::extension(&[KhrShaderSubgroupQuad]);
const ROTATE: &Availability = &Availability::extension(&[KhrShaderSubgroupRotate]);
const QUAD_CONTROL: &Availability = &Availability::extension(&[ExtShaderQuadControl]);
const ARB: &Availability = &Availability::extension(&[ArbShaderBallot]);

const OF_8: &Availability = &Availability::extension(&[ExtShaderSubgroupExtendedTypesInt8]);
const OF_16: &Availability = &Availability::extension(&[ExtShaderSubgroupExtendedTypesInt16]);
const OF_64: &Availability = &Availability::extension(&[ExtShaderSubgroupExtendedTypesInt64]);
const HALF: Class = (
    F16,
    &Availability::extension(&[ExtShaderSubgroupExtendedTypesFloat16]),
);

/// Ordered so that the numbers and the types with bits are each a stretch of it.
const CLASSES: &[Class] = &[
    FLOAT,
    DOUBLE,
    HALF,
    INT,
    UINT,
    (I8, OF_8),
    (U8, OF_8),
    (I16, OF_16),
    (U16, OF_16),
    (I64, OF_64),
    (U64, OF_64),
    BOOL,
];
const ANY: Domain = (CLASSES, ScalarsAndVectors);
const NUMBERS: Domain = (CLASSES.split_at(CLASSES.len() - 1).0, ScalarsAndVectors);
const BITS: Domain = (CLASSES.split_at(3).1, ScalarsAndVectors);
const WORDS: Domain = (&[FLOAT, INT, UINT], ScalarsAndVectors);

const MASK: Slot = fixed(U32, 4);
const CLUSTER: Slot = Constrained(&WORD, Constraint::ClusterSize);

/// It gives some lane's value of its first argument.
const fn moving(
    op: Intrinsic,
    availability: &'static Availability,
    parameters: &'static [Slot],
) -> Row {
    intrinsic(op, availability, ANY, parameters, T).precision_of_first(1)
}

const fn reduce(op: Intrinsic) -> Row {
    let domain = match op.as_reduction() {
        Some((Alu::And | Alu::Or | Alu::Xor, _)) => BITS,
        _ => NUMBERS,
    };
    match op.as_reduction() {
        Some((_, Scan::Clustered)) => {
            intrinsic(op, CLUSTERED, domain, &[T, CLUSTER], T).precision_of_first(1)
        }
        _ => intrinsic(op, ARITHMETIC, domain, &[T], T),
    }
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    single(Ballot64, ARB, &[FLAG], fixed(U64, 1)),
    intrinsic(ReadInvocation, ARB, WORDS, &[T, WORD], T),
    intrinsic(ReadFirstInvocation, ARB, WORDS, &[T], T),

    single(SubgroupBarrier, BASIC, &[], VOID),
    single(SubgroupMemoryBarrier, BASIC, &[], VOID),
    single(SubgroupMemoryBarrierBuffer, BASIC, &[], VOID),
    single(SubgroupMemoryBarrierImage, BASIC, &[], VOID),
    single(SubgroupMemoryBarrierShared, SHARED, &[], VOID),
    single(Elect, BASIC, &[], FLAG),
    single(SubgroupAll, VOTE, &[FLAG], FLAG),
    single(SubgroupAny, VOTE, &[FLAG], FLAG),
    intrinsic(SubgroupAllEqual, VOTE, ANY, &[T], FLAG),
    single(QuadAll, QUAD_CONTROL, &[FLAG], FLAG),
    single(QuadAny, QUAD_CONTROL, &[FLAG], FLAG),

    single(Ballot, BALLOT, &[FLAG], MASK),
    single(InverseBallot, BALLOT, &[MASK], FLAG),
    single(BallotBitExtract, BALLOT, &[MASK, WORD], FLAG),
    single(BallotBitCount, BALLOT, &[MASK], WORD),
    single(BallotInclusiveBitCount, BALLOT, &[MASK], WORD),
    single(BallotExclusiveBitCount, BALLOT, &[MASK], WORD),
    single(BallotFindLsb, BALLOT, &[MASK], WORD),
    single(BallotFindMsb, BALLOT, &[MASK], WORD),

    moving(Broadcast, BALLOT, &[T, WORD]),
    moving(BroadcastFirst, BALLOT, &[T]),
    moving(Shuffle, SHUFFLE, &[T, WORD]),
    moving(ShuffleXor, SHUFFLE, &[T, WORD]),
    moving(ShuffleUp, RELATIVE, &[T, WORD]),
    moving(ShuffleDown, RELATIVE, &[T, WORD]),
    moving(Rotate, ROTATE, &[T, WORD]),
    moving(ClusteredRotate, ROTATE, &[T, WORD, CLUSTER]),
    moving(QuadBroadcast, QUAD, &[T, WORD]),
    moving(QuadSwapHorizontal, QUAD, &[T]),
    moving(QuadSwapVertical, QUAD, &[T]),
    moving(QuadSwapDiagonal, QUAD, &[T]),

    reduce(SubgroupAdd), reduce(InclusiveAdd), reduce(ExclusiveAdd), reduce(ClusteredAdd),
    reduce(SubgroupMul), reduce(InclusiveMul), reduce(ExclusiveMul), reduce(ClusteredMul),
    reduce(SubgroupMin), reduce(InclusiveMin), reduce(ExclusiveMin), reduce(ClusteredMin),
    reduce(SubgroupMax), reduce(InclusiveMax), reduce(ExclusiveMax), reduce(ClusteredMax),
    reduce(SubgroupAnd), reduce(InclusiveAnd), reduce(ExclusiveAnd), reduce(ClusteredAnd),
    reduce(SubgroupOr), reduce(InclusiveOr), reduce(ExclusiveOr), reduce(ClusteredOr),
    reduce(SubgroupXor), reduce(InclusiveXor), reduce(ExclusiveXor), reduce(ClusteredXor),
];
