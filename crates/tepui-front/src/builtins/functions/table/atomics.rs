//! Atomics on buffers and shared memory, each with and without a scope and semantics.

use tepui_ir::AtomicOp::{self, *};
use tepui_ir::Scalar::{F16, F32, F64, I64, U64};

use super::Slot::{Constrained, T};
use super::{Class, INT, KNOWN_INT, Operation, Row, SCOPES, Shapes, Slot, UINT, VOID, row};
use crate::builtins::Constraint;
use crate::language::Availability;
use crate::language::Extension::{
    ArbComputeShader, ArbShaderStorageBufferObject, ExtShaderAtomicFloat, ExtShaderAtomicFloat2,
    ExtShaderAtomicInt64, IntelShaderAtomicFloatMinmax as Intel, KhrMemoryScopeSemantics,
    NvShaderAtomicFloat as Nv,
};

const ATOMICS: &Availability =
    &Availability::since(430, 310).or(&[ArbShaderStorageBufferObject, ArbComputeShader]);
const WIDE: &Availability =
    &Availability::extension(&[ExtShaderAtomicInt64, KhrMemoryScopeSemantics]);
const FLOATS: &Availability = &Availability::extension(&[ExtShaderAtomicFloat]);
const FLOATS2: &Availability = &Availability::extension(&[ExtShaderAtomicFloat2]);
const SUMS: &Availability = &Availability::extension(&[ExtShaderAtomicFloat, Nv]);
const EXCHANGES: &Availability = &Availability::extension(&[ExtShaderAtomicFloat, Nv, Intel]);
const EXTREMES: &Availability = &Availability::extension(&[ExtShaderAtomicFloat2, Intel]);
const SWAPS: &Availability = &Availability::extension(&[Intel]);

const MEMORY: Slot = Constrained(&T, Constraint::Memory);

const fn classes(op: AtomicOp) -> &'static [Class] {
    match op {
        Add | Load | Store => &[
            INT,
            UINT,
            (I64, WIDE),
            (U64, WIDE),
            (F32, SUMS),
            (F64, FLOATS),
            (F16, FLOATS2),
        ],
        Exchange => &[
            INT,
            UINT,
            (I64, WIDE),
            (U64, WIDE),
            (F32, EXCHANGES),
            (F64, FLOATS),
            (F16, FLOATS2),
        ],
        CompareExchange => &[INT, UINT, (I64, WIDE), (U64, WIDE), (F32, SWAPS)],
        Min | Max => &[
            INT,
            UINT,
            (I64, WIDE),
            (U64, WIDE),
            (F32, EXTREMES),
            (F64, FLOATS2),
            (F16, FLOATS2),
        ],
        _ => &[INT, UINT, (I64, WIDE), (U64, WIDE)],
    }
}

const fn plain(name: &'static str, op: AtomicOp) -> Row {
    let parameters = [MEMORY, T, T].split_at(1 + op.data_count()).0;
    row(
        name,
        ATOMICS,
        (classes(op), Shapes::Scalars),
        parameters,
        T,
        Operation::Atomic(op),
    )
    .highp()
}

const fn scoped(name: &'static str, op: AtomicOp) -> Row {
    const K: Slot = KNOWN_INT;
    let (parameters, result): (&[Slot], Slot) = match op {
        Load => (&[MEMORY, K, K, K], T),
        Store => (&[MEMORY, T, K, K, K], VOID),
        CompareExchange => (&[MEMORY, T, T, K, K, K, K, K], T),
        _ => (&[MEMORY, T, K, K, K], T),
    };
    row(
        name,
        SCOPES,
        (classes(op), Shapes::Scalars),
        parameters,
        result,
        Operation::Atomic(op),
    )
    .highp()
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    plain("atomicAdd", Add), scoped("atomicAdd", Add),
    plain("atomicMin", Min), scoped("atomicMin", Min),
    plain("atomicMax", Max), scoped("atomicMax", Max),
    plain("atomicAnd", And), scoped("atomicAnd", And),
    plain("atomicOr", Or), scoped("atomicOr", Or),
    plain("atomicXor", Xor), scoped("atomicXor", Xor),
    plain("atomicExchange", Exchange), scoped("atomicExchange", Exchange),
    plain("atomicCompSwap", CompareExchange), scoped("atomicCompSwap", CompareExchange),
    scoped("atomicLoad", Load),
    scoped("atomicStore", Store),
];
