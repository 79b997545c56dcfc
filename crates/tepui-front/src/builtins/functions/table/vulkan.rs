//! The functions of the smaller extensions: meshes, helpers, interlocks, clocks and dot products.

use tepui_ir::Intrinsic::*;
use tepui_ir::Scalar::{I32, I64, U32, U64};

use super::Shapes::{Scalars, ScalarsAndVectors, Vectors};
use super::Slot::{Signed, T};
use super::{
    BOOL, Domain, FLAG, INT, INT8, INT16, INT64, Row, Slot, UINT, UINT8, UINT16, UINT64, VOID,
    WORD, fixed, intrinsic, single,
};
use crate::language::Extension::*;
use crate::language::{Availability, Stages};

const MESHES: Availability = Availability::extension(&[ExtMeshShader]);
const MESH: &Availability = &MESHES.in_stages(Stages::MESH);
const TASK: &Availability = &MESHES.in_stages(Stages::TASK);
const DEMOTE: &Availability =
    &Availability::extension(&[ExtDemoteToHelperInvocation]).in_stages(Stages::FRAGMENT);
const INTERLOCK: &Availability =
    &Availability::extension(&[ArbFragmentShaderInterlock]).in_stages(Stages::FRAGMENT);
const CLOCK: &Availability = &Availability::extension(&[ArbShaderClock]);
const REALTIME: &Availability = &Availability::extension(&[ExtShaderRealtimeClock]);
const RESIDENCY: &Availability = &Availability::extension(&[ArbSparseTexture2]);
const HINTS: &Availability = &Availability::extension(&[ExtExpectAssume]);
const DOTS: &Availability = &Availability::extension(&[ExtIntegerDotProduct]);

const EXPECTED: Domain = (
    &[INT, UINT, BOOL, INT8, UINT8, INT16, UINT16, INT64, UINT64],
    ScalarsAndVectors,
);
const NARROW: Domain = (&[UINT, UINT8, UINT16], Vectors);
const WIDE: Domain = (&[UINT64], Vectors);
const PACKED: Domain = (&[UINT], Scalars);

const SUM: Slot = fixed(I32, 1);
const LONG: Slot = fixed(I64, 1);
const ULONG: Slot = fixed(U64, 1);

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    single(SetMeshOutputs, MESH, &[WORD, WORD], VOID),
    single(EmitMeshTasks, TASK, &[WORD, WORD, WORD], VOID),
    single(IsHelper, DEMOTE, &[], FLAG),
    single(BeginInterlock, INTERLOCK, &[], VOID),
    single(EndInterlock, INTERLOCK, &[], VOID),
    single(Clock, CLOCK, &[], ULONG),
    single(Clock2x32, CLOCK, &[], fixed(U32, 2)),
    single(RealtimeClock, REALTIME, &[], ULONG),
    single(RealtimeClock2x32, REALTIME, &[], fixed(U32, 2)),
    single(TexelsResident, RESIDENCY, &[SUM], FLAG),
    single(Assume, HINTS, &[FLAG], VOID),
    intrinsic(Expect, HINTS, EXPECTED, &[T, T], T),

    // The generic type is the unsigned one.
    intrinsic(IntegerDot, DOTS, NARROW, &[T, T], WORD).highp(),
    intrinsic(IntegerDot, DOTS, NARROW, &[T, Signed], SUM).highp(),
    intrinsic(IntegerDot, DOTS, NARROW, &[Signed, T], SUM).highp(),
    intrinsic(IntegerDot, DOTS, NARROW, &[Signed, Signed], SUM).highp(),
    intrinsic(IntegerDot, DOTS, WIDE, &[T, T], ULONG).highp(),
    intrinsic(IntegerDot, DOTS, WIDE, &[T, Signed], LONG).highp(),
    intrinsic(IntegerDot, DOTS, WIDE, &[Signed, T], LONG).highp(),
    intrinsic(IntegerDot, DOTS, WIDE, &[Signed, Signed], LONG).highp(),
    intrinsic(IntegerDotAdd, DOTS, NARROW, &[T, T, WORD], WORD).highp(),
    intrinsic(IntegerDotAdd, DOTS, NARROW, &[T, Signed, SUM], SUM).highp(),
    intrinsic(IntegerDotAdd, DOTS, NARROW, &[Signed, T, SUM], SUM).highp(),
    intrinsic(IntegerDotAdd, DOTS, NARROW, &[Signed, Signed, SUM], SUM).highp(),
    intrinsic(IntegerDotAdd, DOTS, WIDE, &[T, T, ULONG], ULONG).highp(),
    intrinsic(IntegerDotAdd, DOTS, WIDE, &[T, Signed, LONG], LONG).highp(),
    intrinsic(IntegerDotAdd, DOTS, WIDE, &[Signed, T, LONG], LONG).highp(),
    intrinsic(IntegerDotAdd, DOTS, WIDE, &[Signed, Signed, LONG], LONG).highp(),
    intrinsic(PackedDot, DOTS, PACKED, &[T, T], WORD).highp(),
    intrinsic(PackedDot, DOTS, PACKED, &[T, Signed], SUM).highp(),
    intrinsic(PackedDot, DOTS, PACKED, &[Signed, T], SUM).highp(),
    intrinsic(PackedDot, DOTS, PACKED, &[Signed, Signed], SUM).highp(),
    intrinsic(PackedDotAdd, DOTS, PACKED, &[T, T, WORD], WORD).highp(),
    intrinsic(PackedDotAdd, DOTS, PACKED, &[T, Signed, SUM], SUM).highp(),
    intrinsic(PackedDotAdd, DOTS, PACKED, &[Signed, T, SUM], SUM).highp(),
    intrinsic(PackedDotAdd, DOTS, PACKED, &[Signed, Signed, SUM], SUM).highp(),
];
