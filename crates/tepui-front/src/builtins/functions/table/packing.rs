//! The functions that give the bits of a sized type another type.

use tepui_ir::Alu;
use tepui_ir::Scalar::{self, F16, F64, I8, I16, I32, I64, U8, U16, U32, U64};

use super::Slot::{Like, T};
use super::{
    Class, HALF, INT16, INT64, ONE, Operation, Row, Shapes, Slot, UINT16, UINT64, fixed, row,
};
use crate::language::Availability;
use crate::language::Extension::{
    ArbGpuShaderInt64, ArbShaderBallot, ArbShaderClock, ExtShaderExplicitArithmeticTypesInt64,
    ExtShaderRealtimeClock,
};
use crate::language::sized::{self, EXPLICIT_TYPES};

/// Ballots and clocks give a `uint64_t` too.
const HALVES: &Availability = &Availability::extension(&[
    ExtShaderExplicitArithmeticTypesInt64,
    ArbGpuShaderInt64,
    ArbShaderBallot,
    ArbShaderClock,
    ExtShaderRealtimeClock,
]);
const DOUBLE: Class = (F64, sized::INT64);

const fn bits(name: &'static str, from: &'static [Class; 1], to: Scalar) -> Row {
    let domain = (from as &[Class], Shapes::ScalarsAndVectors);
    row(
        name,
        from[0].1,
        domain,
        &[T],
        Like(to),
        Operation::Alu(Alu::Bitcast),
    )
}

const fn repack(
    name: &'static str,
    availability: &'static Availability,
    from: &'static [Slot],
    to: Slot,
) -> Row {
    row(
        name,
        availability,
        ONE,
        from,
        to,
        Operation::Alu(Alu::Repack),
    )
    .highp()
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    bits("doubleBitsToInt64", &[DOUBLE], I64),
    bits("doubleBitsToUint64", &[DOUBLE], U64),
    bits("int64BitsToDouble", &[INT64], F64),
    bits("uint64BitsToDouble", &[UINT64], F64),
    bits("halfBitsToInt16", &[HALF], I16),
    bits("halfBitsToUint16", &[HALF], U16),
    bits("float16BitsToInt16", &[HALF], I16),
    bits("float16BitsToUint16", &[HALF], U16),
    bits("int16BitsToHalf", &[INT16], F16),
    bits("uint16BitsToHalf", &[UINT16], F16),
    bits("int16BitsToFloat16", &[INT16], F16),
    bits("uint16BitsToFloat16", &[UINT16], F16),

    repack("packInt2x32", sized::INT64, &[fixed(I32, 2)], fixed(I64, 1)),
    repack("packUint2x32", HALVES, &[fixed(U32, 2)], fixed(U64, 1)),
    repack("unpackInt2x32", sized::INT64, &[fixed(I64, 1)], fixed(I32, 2)),
    repack("unpackUint2x32", HALVES, &[fixed(U64, 1)], fixed(U32, 2)),
    repack("packFloat2x16", sized::FLOAT16, &[fixed(F16, 2)], fixed(U32, 1)),
    repack("unpackFloat2x16", sized::FLOAT16, &[fixed(U32, 1)], fixed(F16, 2)),
    repack("packInt2x16", sized::INT16, &[fixed(I16, 2)], fixed(I32, 1)),
    repack("packUint2x16", sized::INT16, &[fixed(U16, 2)], fixed(U32, 1)),
    repack("packInt4x16", sized::INT16, &[fixed(I16, 4)], fixed(I64, 1)),
    repack("packUint4x16", sized::INT16, &[fixed(U16, 4)], fixed(U64, 1)),
    repack("unpackInt2x16", sized::INT16, &[fixed(I32, 1)], fixed(I16, 2)),
    repack("unpackUint2x16", sized::INT16, &[fixed(U32, 1)], fixed(U16, 2)),
    repack("unpackInt4x16", sized::INT16, &[fixed(I64, 1)], fixed(I16, 4)),
    repack("unpackUint4x16", sized::INT16, &[fixed(U64, 1)], fixed(U16, 4)),

    repack("pack16", EXPLICIT_TYPES, &[fixed(I8, 2)], fixed(I16, 1)),
    repack("pack16", EXPLICIT_TYPES, &[fixed(U8, 2)], fixed(U16, 1)),
    repack("pack32", EXPLICIT_TYPES, &[fixed(I8, 4)], fixed(I32, 1)),
    repack("pack32", EXPLICIT_TYPES, &[fixed(U8, 4)], fixed(U32, 1)),
    repack("pack32", EXPLICIT_TYPES, &[fixed(I16, 2)], fixed(I32, 1)),
    repack("pack32", EXPLICIT_TYPES, &[fixed(U16, 2)], fixed(U32, 1)),
    repack("pack64", EXPLICIT_TYPES, &[fixed(I16, 4)], fixed(I64, 1)),
    repack("pack64", EXPLICIT_TYPES, &[fixed(U16, 4)], fixed(U64, 1)),
    repack("pack64", EXPLICIT_TYPES, &[fixed(I32, 2)], fixed(I64, 1)),
    repack("pack64", EXPLICIT_TYPES, &[fixed(U32, 2)], fixed(U64, 1)),
    repack("unpack8", EXPLICIT_TYPES, &[fixed(I16, 1)], fixed(I8, 2)),
    repack("unpack8", EXPLICIT_TYPES, &[fixed(U16, 1)], fixed(U8, 2)),
    repack("unpack8", EXPLICIT_TYPES, &[fixed(I32, 1)], fixed(I8, 4)),
    repack("unpack8", EXPLICIT_TYPES, &[fixed(U32, 1)], fixed(U8, 4)),
    repack("unpack16", EXPLICIT_TYPES, &[fixed(I32, 1)], fixed(I16, 2)),
    repack("unpack16", EXPLICIT_TYPES, &[fixed(U32, 1)], fixed(U16, 2)),
    repack("unpack16", EXPLICIT_TYPES, &[fixed(I64, 1)], fixed(I16, 4)),
    repack("unpack16", EXPLICIT_TYPES, &[fixed(U64, 1)], fixed(U16, 4)),
    repack("unpack32", EXPLICIT_TYPES, &[fixed(I64, 1)], fixed(I32, 2)),
    repack("unpack32", EXPLICIT_TYPES, &[fixed(U64, 1)], fixed(U32, 2)),
];
