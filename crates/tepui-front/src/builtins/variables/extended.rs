//! The rows of the variables that Vulkan's extensions add.

use tepui_ir::Builtin::{self, *};
use tepui_ir::Limit::{MaxClipDistances, MaxCullDistances};
use tepui_ir::{AddressSpace, Qualifier, Scalar, Stage, Type};

use super::Element::{self, Numeric};
use super::Length::{Declared, Fixed, UpTo};
use super::table::{BOOL, FLOAT, INT, UINT, UVEC3, VEC3, VEC4, input, output, variable};
use super::{Redeclaration, Row};
use crate::language::Extension::{self, *};
use crate::language::{Availability, Language, Stages};

const UVEC2: Element = Numeric(Type::vector(Scalar::U32, 2));
const TRANSFORM: Element = Numeric(Type::matrix(Scalar::F32, 4, 3));

const ALL: Stages = Stages::all();
const FRAG: Stages = Stages::FRAGMENT;
/// The stages that run for a primitive which a ray meets.
pub(super) const AT_PRIMITIVE: Stages = Stages::HIT.union(Stages::INTERSECTION);
const ON_RAY: Stages = AT_PRIMITIVE.union(Stages::MISS);
const RAY_STAGES: Stages = ON_RAY.union(Stages::RAY_GENERATION).union(Stages::CALLABLE);

const fn with(extensions: &'static [Extension]) -> Availability {
    Availability::extension(extensions)
}

pub(super) const RAYS: Availability = with(&[ExtRayTracing]);
pub(super) const MESHES: Availability = with(&[ExtMeshShader]);
const SUBGROUPS: Availability = with(&[KhrShaderSubgroupBasic]);
const RATES: Availability = with(&[ExtFragmentShadingRate]);
const DENSITY: Availability = with(&[ExtFragmentInvocationDensity]);
const BARYCENTRICS: Availability = with(&[ExtFragmentShaderBarycentric]);

/// Whether a variable may change while an invocation runs.
pub(super) fn is_volatile(builtin: Builtin, language: &Language) -> bool {
    match builtin {
        HelperInvocation => language.has(ExtDemoteToHelperInvocation),
        RayTmax => language.stage == Stage::Intersection,
        // After a ray or a call, an invocation may be in another subgroup.
        SubgroupSize | SubgroupInvocationId | SubgroupEqMask | SubgroupGeMask | SubgroupGtMask
        | SubgroupLeMask | SubgroupLtMask => {
            language.stage.traces_rays() && language.stage != Stage::AnyHit
        }
        _ => false,
    }
}

const fn mask(builtin: Builtin) -> Row {
    input(
        builtin,
        Numeric(Type::vector(Scalar::U32, 4)),
        ALL,
        with(&[KhrShaderSubgroupBallot]),
    )
}

const fn old_mask(builtin: Builtin, name: &'static str) -> Row {
    input(
        builtin,
        Numeric(Type::scalar(Scalar::U64)),
        ALL,
        with(&[ArbShaderBallot]),
    )
    .named(name)
}

const fn of_mesh(builtin: Builtin, element: Element) -> Row {
    output(builtin, element, Stages::MESH, MESHES)
}

const fn per_primitive(row: Row) -> Row {
    Row {
        flags: Qualifier::PER_PRIMITIVE,
        ..row
    }
}

const fn indices(builtin: Builtin, element: Element) -> Row {
    of_mesh(builtin, element)
        .array(Declared)
        .redeclares(Redeclaration::LENGTH)
}

const fn mesh_block(name: &'static str, block: &'static str, members: &'static [Row]) -> Row {
    let availability = MESHES.in_stages(Stages::MESH);
    variable(
        name,
        AddressSpace::Output,
        Element::Mesh(block, members),
        availability,
    )
    .array(Declared)
}

pub(super) const MESH_VERTEX: &[Row] = &[
    of_mesh(Position, VEC4),
    of_mesh(PointSize, FLOAT),
    of_mesh(ClipDistance, FLOAT).array(UpTo(MaxClipDistances)),
    of_mesh(CullDistance, FLOAT).array(UpTo(MaxCullDistances)),
];

pub(super) const MESH_PRIMITIVE: &[Row] = &[
    per_primitive(of_mesh(PrimitiveId, INT)),
    per_primitive(of_mesh(Layer, INT)),
    per_primitive(of_mesh(ViewportIndex, INT)),
    per_primitive(of_mesh(CullPrimitive, BOOL)),
    per_primitive(output(PrimitiveShadingRate, INT, Stages::MESH, RATES)),
];

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    input(NumSubgroups, UINT, Stages::WORKGROUPS, SUBGROUPS),
    input(SubgroupId, UINT, Stages::WORKGROUPS, SUBGROUPS),
    input(SubgroupSize, UINT, ALL, SUBGROUPS),
    input(SubgroupInvocationId, UINT, ALL, SUBGROUPS),
    input(SubgroupSize, UINT, ALL, with(&[ArbShaderBallot])).named("gl_SubGroupSizeARB"),
    input(SubgroupInvocationId, UINT, ALL, with(&[ArbShaderBallot])).named("gl_SubGroupInvocationARB"),
    mask(SubgroupEqMask), old_mask(SubgroupEqMask, "gl_SubGroupEqMaskARB"),
    mask(SubgroupGeMask), old_mask(SubgroupGeMask, "gl_SubGroupGeMaskARB"),
    mask(SubgroupGtMask), old_mask(SubgroupGtMask, "gl_SubGroupGtMaskARB"),
    mask(SubgroupLeMask), old_mask(SubgroupLeMask, "gl_SubGroupLeMaskARB"),
    mask(SubgroupLtMask), old_mask(SubgroupLtMask, "gl_SubGroupLtMaskARB"),

    input(DeviceIndex, INT, ALL, with(&[ExtDeviceGroup])),
    input(ViewIndex, INT, ALL.difference(Stages::COMPUTE), with(&[ExtMultiview])),
    output(FragStencilRef, INT, FRAG, with(&[ArbShaderStencilExport])).redeclares(Redeclaration::VERBATIM),
    input(FragSize, Numeric(Type::vector(Scalar::I32, 2)), FRAG, DENSITY),
    input(FragInvocationCount, INT, FRAG, DENSITY),
    input(ShadingRate, INT, FRAG, RATES),
    output(PrimitiveShadingRate, INT, Stages::VERTEX.union(Stages::GEOMETRY), RATES),
    input(BaryCoord, VEC3, FRAG, BARYCENTRICS),
    input(BaryCoordNoPersp, VEC3, FRAG, BARYCENTRICS),

    mesh_block("gl_MeshVerticesEXT", "gl_MeshPerVertexEXT", MESH_VERTEX),
    per_primitive(mesh_block("gl_MeshPrimitivesEXT", "gl_MeshPerPrimitiveEXT", MESH_PRIMITIVE)),
    indices(PrimitivePointIndices, UINT),
    indices(PrimitiveLineIndices, UVEC2),
    indices(PrimitiveTriangleIndices, UVEC3),

    input(LaunchId, UVEC3, RAY_STAGES, RAYS),
    input(LaunchSize, UVEC3, RAY_STAGES, RAYS),
    input(InstanceCustomIndex, INT, AT_PRIMITIVE, RAYS),
    input(GeometryIndex, INT, AT_PRIMITIVE, RAYS),
    input(WorldRayOrigin, VEC3, ON_RAY, RAYS),
    input(WorldRayDirection, VEC3, ON_RAY, RAYS),
    input(ObjectRayOrigin, VEC3, AT_PRIMITIVE, RAYS),
    input(ObjectRayDirection, VEC3, AT_PRIMITIVE, RAYS),
    input(RayTmin, FLOAT, ON_RAY, RAYS),
    input(RayTmax, FLOAT, ON_RAY, RAYS),
    input(RayTmax, FLOAT, Stages::HIT, RAYS).named("gl_HitTEXT"),
    input(IncomingRayFlags, UINT, ON_RAY, RAYS),
    input(HitKind, UINT, Stages::HIT, RAYS),
    input(ObjectToWorld, TRANSFORM, AT_PRIMITIVE, RAYS),
    input(WorldToObject, TRANSFORM, AT_PRIMITIVE, RAYS),
    input(CullMask, UINT, ON_RAY, with(&[ExtRayCullMask])),
    input(HitTriangleVertexPositions, VEC3, Stages::HIT, with(&[ExtRayTracingPositionFetch])).array(Fixed(3)),
];
