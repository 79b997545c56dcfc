//! The functions of the ray tracing stages, and ray queries.

use tepui_ir::Intrinsic::{self, *};
use tepui_ir::Scalar::{F32, I32};
use tepui_ir::{Opaque, Type};

use super::Slot::{Array, Constrained, Fixed, Handle, Out};
use super::{FLAG, KNOWN_INT, ONE, Operation, Row, Slot, VOID, WORD, fixed, row, single};
use crate::builtins::Constraint;
use crate::language::Extension::{ExtRayQuery, ExtRayTracing, ExtRayTracingPositionFetch};
use crate::language::{Availability, Stages};

const PIPELINE: Availability = Availability::extension(&[ExtRayTracing]);
const TRACING: &Availability = &PIPELINE.in_stages(Stages::TRACING);
const CALLING: &Availability = &PIPELINE.in_stages(Stages::TRACING.union(Stages::CALLABLE));
const INTERSECTING: &Availability = &PIPELINE.in_stages(Stages::INTERSECTION);
const QUERIES: &Availability = &Availability::extension(&[ExtRayQuery]);
const POSITIONS: &Availability = &Availability::extension(&[ExtRayTracingPositionFetch]);

const SCENE: Slot = Handle(Opaque::AccelerationStructure);
const QUERY: Slot = Handle(Opaque::RayQuery);
const COMMITTED: Slot = Constrained(&FLAG, Constraint::Known);
const INT: Slot = fixed(I32, 1);
const REAL: Slot = fixed(F32, 1);
const VEC3: Slot = fixed(F32, 3);
const TRANSFORM: Slot = Fixed(Type::matrix(F32, 4, 3));

const fn of_query(op: Intrinsic, result: Slot) -> Row {
    single(op, QUERIES, &[QUERY], result)
}

const fn of_intersection(op: Intrinsic, result: Slot) -> Row {
    single(op, QUERIES, &[QUERY, COMMITTED], result)
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    single(TraceRay, TRACING, &[SCENE, WORD, WORD, WORD, WORD, WORD, VEC3, REAL, VEC3, REAL, KNOWN_INT], VOID),
    single(ExecuteCallable, CALLING, &[WORD, KNOWN_INT], VOID),
    single(ReportIntersection, INTERSECTING, &[REAL, WORD], FLAG),

    single(QueryInitialize, QUERIES, &[QUERY, SCENE, WORD, WORD, VEC3, REAL, VEC3, REAL], VOID),
    single(QueryGenerate, QUERIES, &[QUERY, REAL], VOID),
    of_query(QueryProceed, FLAG),
    of_query(QueryTerminate, VOID),
    of_query(QueryConfirm, VOID),
    of_query(QueryRayTMin, REAL),
    of_query(QueryRayFlags, WORD),
    of_query(QueryWorldRayOrigin, VEC3),
    of_query(QueryWorldRayDirection, VEC3),
    of_query(QueryIsOpaque, FLAG),
    of_intersection(QueryType, WORD),
    of_intersection(QueryT, REAL),
    of_intersection(QueryCustomIndex, INT),
    of_intersection(QueryInstanceId, INT),
    of_intersection(QueryRecordOffset, WORD),
    of_intersection(QueryGeometryIndex, INT),
    of_intersection(QueryPrimitiveIndex, INT),
    of_intersection(QueryBarycentrics, fixed(F32, 2)),
    of_intersection(QueryFrontFace, FLAG),
    of_intersection(QueryObjectRayDirection, VEC3),
    of_intersection(QueryObjectRayOrigin, VEC3),
    of_intersection(QueryObjectToWorld, TRANSFORM),
    of_intersection(QueryWorldToObject, TRANSFORM),
    row(
        QueryVertexPositions.name(), POSITIONS, ONE, &[QUERY, COMMITTED, Out(&Array(Type::VEC3, 3))], VOID,
        Operation::Filling(QueryVertexPositions),
    ),
];
