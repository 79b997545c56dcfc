//! The constants that name a flag, a scope or another choice of an extension's function.

use tepui_ir::{Const, Constants, Type};

use super::index::{NameIndex, Rows, name_index};
use crate::language::Availability;
use crate::language::Extension::{
    ExtFragmentShadingRate, ExtRayFlagsPrimitiveCulling, ExtRayQuery, ExtRayTracing,
    KhrCooperativeMatrix, KhrMemoryScopeSemantics,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enumerant(Rows);

impl Enumerant {
    pub fn from_name(name: &str) -> Option<Enumerant> {
        INDEX.find(name, |row| ROWS[row].name).map(Enumerant)
    }

    pub fn all() -> impl Iterator<Item = Enumerant> {
        INDEX.iter().map(Enumerant)
    }

    pub fn name(self) -> &'static str {
        ROWS[self.0.first()].name
    }

    pub fn availability(self) -> Availability {
        ROWS[self.0.first()].availability
    }

    pub fn value(self, constants: &mut Constants) -> Const {
        let row = &ROWS[self.0.first()];
        constants.splat_bits(row.ty, row.value.into())
    }
}

struct Row {
    name: &'static str,
    availability: Availability,
    ty: Type,
    value: u16,
}

macro_rules! enumerants {
    ($($extensions:expr, $ty:ident => [$($name:ident = $value:literal),* $(,)?],)*) => {
        &[$($(Row {
            name: concat!("gl_", stringify!($name)),
            availability: Availability::extension(&$extensions),
            ty: Type::$ty,
            value: $value,
        },)*)*]
    };
}

static INDEX: NameIndex = name_index!(ROWS);

static ROWS: &[Row] = enumerants! {
    [KhrMemoryScopeSemantics], I32 => [
        ScopeDevice = 1, ScopeWorkgroup = 2, ScopeSubgroup = 3, ScopeInvocation = 4,
        ScopeQueueFamily = 5,
        SemanticsRelaxed = 0, SemanticsAcquire = 0x2, SemanticsRelease = 0x4,
        SemanticsAcquireRelease = 0x8, SemanticsMakeAvailable = 0x2000,
        SemanticsMakeVisible = 0x4000, SemanticsVolatile = 0x8000,
        StorageSemanticsNone = 0, StorageSemanticsBuffer = 0x40, StorageSemanticsShared = 0x100,
        StorageSemanticsImage = 0x800, StorageSemanticsOutput = 0x1000,
    ],
    [ExtRayTracing], I32 => [ScopeShaderCallEXT = 6],
    [ExtRayTracing], U32 => [
        HitKindFrontFacingTriangleEXT = 0xFE, HitKindBackFacingTriangleEXT = 0xFF,
    ],
    [ExtRayTracing, ExtRayQuery], U32 => [
        RayFlagsNoneEXT = 0, RayFlagsOpaqueEXT = 1, RayFlagsNoOpaqueEXT = 2,
        RayFlagsTerminateOnFirstHitEXT = 4, RayFlagsSkipClosestHitShaderEXT = 8,
        RayFlagsCullBackFacingTrianglesEXT = 16, RayFlagsCullFrontFacingTrianglesEXT = 32,
        RayFlagsCullOpaqueEXT = 64, RayFlagsCullNoOpaqueEXT = 128,
    ],
    [ExtRayFlagsPrimitiveCulling], U32 => [
        RayFlagsSkipTrianglesEXT = 256, RayFlagsSkipAABBEXT = 512,
    ],
    [ExtRayQuery], U32 => [
        RayQueryCandidateIntersectionEXT = 0, RayQueryCommittedIntersectionEXT = 1,
        RayQueryCommittedIntersectionNoneEXT = 0, RayQueryCommittedIntersectionTriangleEXT = 1,
        RayQueryCommittedIntersectionGeneratedEXT = 2,
        RayQueryCandidateIntersectionTriangleEXT = 0, RayQueryCandidateIntersectionAABBEXT = 1,
    ],
    [ExtFragmentShadingRate], I32 => [
        ShadingRateFlag2VerticalPixelsEXT = 1, ShadingRateFlag4VerticalPixelsEXT = 2,
        ShadingRateFlag2HorizontalPixelsEXT = 4, ShadingRateFlag4HorizontalPixelsEXT = 8,
    ],
    [KhrCooperativeMatrix], I32 => [
        MatrixUseA = 0, MatrixUseB = 1, MatrixUseAccumulator = 2,
        CooperativeMatrixLayoutRowMajor = 0, CooperativeMatrixLayoutColumnMajor = 1,
        MatrixOperandsSaturatingAccumulation = 0x10,
    ],
};
