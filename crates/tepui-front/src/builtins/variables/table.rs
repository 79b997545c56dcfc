//! The rows of all built-in variables. Those of one name stand together.

use tepui_ir::Builtin::{self, *};
use tepui_ir::Limit::*;
use tepui_ir::Precision::{self, Low, Medium};
use tepui_ir::{AddressSpace, Qualifier, Scalar, Type};

use super::BuiltinStruct::*;
use super::Element::{self, Numeric, PerVertex, Struct};
use super::Length::{self, Fixed, Of, UpTo};
use super::extended::{AT_PRIMITIVE, MESHES, RAYS};
use super::{Redeclaration, Row};
use crate::language::Extension::{self, *};
use crate::language::{Availability, Stages};

pub(super) const BOOL: Element = Numeric(Type::BOOL);
pub(super) const INT: Element = Numeric(Type::I32);
pub(super) const UINT: Element = Numeric(Type::U32);
pub(super) const UVEC3: Element = Numeric(Type::vector(Scalar::U32, 3));
pub(super) const FLOAT: Element = Numeric(Type::F32);
const VEC2: Element = Numeric(Type::VEC2);
pub(super) const VEC3: Element = Numeric(Type::VEC3);
pub(super) const VEC4: Element = Numeric(Type::VEC4);
const MAT3: Element = Numeric(Type::matrix(Scalar::F32, 3, 3));
const MAT4: Element = Numeric(Type::matrix(Scalar::F32, 4, 4));

const VERT: Stages = Stages::VERTEX;
const TESC: Stages = Stages::TESS_CONTROL;
const TESE: Stages = Stages::TESS_EVALUATION;
const TESS: Stages = Stages::TESSELLATION;
const GEOM: Stages = Stages::GEOMETRY;
const FRAG: Stages = Stages::FRAGMENT;
const COMP: Stages = Stages::WORKGROUPS;
/// The stages that write one vertex at a time.
const EMITTING: Stages = VERT.union(TESE).union(GEOM);

const ALWAYS: Availability = Availability::ALWAYS;
pub(super) const FIXED_FUNCTION: Availability = desktop(110).removed_from_core(140).opengl_only();
const OLD_OUTPUTS: Availability = ALWAYS.removed(420, 300);
const CULLING: Availability = desktop(450).or(&[ArbCullDistance, ExtClipCullDistance]);
const CLIPPING: Availability = desktop(130).or(&[ExtClipCullDistance]);
const LAST_COLOURS: Availability = Availability::extension(&[
    ExtShaderFramebufferFetch,
    ExtShaderFramebufferFetchNonCoherent,
])
.removed(420, 300);
const GEOMETRY_SIZE: Availability = desktop(110).or(&[ExtGeometryPointSize, OesGeometryPointSize]);
const TESSELLATION_SIZE: Availability =
    desktop(110).or(&[ExtTessellationPointSize, OesTessellationPointSize]);
const INSTANCES: Availability = since(140, 300)
    .or(&[ArbDrawInstanced, ExtGpuShader4])
    .opengl_only();
const INVOCATIONS: Availability = since(400, 310).or(&[ArbGpuShader5]);
const PRIMITIVES: Availability =
    since(150, 320).or(&[ExtGeometryShader, OesGeometryShader, ExtGpuShader4]);
const LAYERS: Availability = since(430, 320).or(&[
    ArbFragmentLayerViewport,
    ExtGeometryShader,
    OesGeometryShader,
]);
const VIEWPORTS: Availability = desktop(430).or(&[ArbFragmentLayerViewport, OesViewportArray]);
const EARLY_VIEWPORTS: Availability = Availability::extension(&[ArbShaderViewportLayerArray]);
const SAMPLES: Availability = since(400, 320).or(&[ArbSampleShading, OesSampleVariables]);
const COVERAGE: Availability = since(400, 320).or(&[ArbGpuShader5, OesSampleVariables]);
const HELPERS: Availability = since(450, 310).or(&[ArbEs31Compatibility]);

const fn since(desktop: u16, es: u16) -> Availability {
    Availability::since(desktop, es)
}

const fn desktop(version: u16) -> Availability {
    Availability::desktop(version)
}

pub(super) const fn variable(
    name: &'static str,
    space: AddressSpace,
    element: Element,
    availability: Availability,
) -> Row {
    Row {
        name,
        availability,
        space,
        element,
        length: None,
        builtin: None,
        precision: Precision::High,
        flags: Qualifier::empty(),
        redeclaration: Redeclaration::empty(),
        is_in_block: false,
    }
}

pub(super) const fn input(
    builtin: Builtin,
    element: Element,
    stages: Stages,
    availability: Availability,
) -> Row {
    let availability = availability.in_stages(stages);
    variable(builtin.name(), AddressSpace::Input, element, availability).is(builtin)
}

pub(super) const fn output(
    builtin: Builtin,
    element: Element,
    stages: Stages,
    availability: Availability,
) -> Row {
    Row {
        space: AddressSpace::Output,
        ..input(builtin, element, stages, availability)
    }
}

const fn attribute(name: &'static str, element: Element) -> Row {
    input(FixedAttribute, element, VERT, FIXED_FUNCTION).named(name)
}

const fn state(name: &'static str, element: Element) -> Row {
    variable(name, AddressSpace::Uniform, element, FIXED_FUNCTION).is(UniformState)
}

const fn vertices(name: &'static str, space: AddressSpace, stages: Stages, length: Length) -> Row {
    variable(name, space, PerVertex, ALWAYS.in_stages(stages)).array(length)
}

/// A colour that passes from vertices to fragments.
const fn colour(row: Row) -> Row {
    row.in_block().redeclares(Redeclaration::INTERPOLATION)
}

impl Row {
    const fn is(mut self, builtin: Builtin) -> Row {
        self.builtin = Some(builtin);
        self
    }

    pub(super) const fn named(self, name: &'static str) -> Row {
        Row { name, ..self }
    }

    /// The same variable as an extension spells it.
    const fn spelt(self, name: &'static str, extensions: &'static [Extension]) -> Row {
        let stages = self.availability.stages();
        self.named(name)
            .given(Availability::extension(extensions).in_stages(stages))
    }

    const fn given(self, availability: Availability) -> Row {
        Row {
            availability,
            ..self
        }
    }

    pub(super) const fn array(mut self, length: Length) -> Row {
        self.length = Some(length);
        match (length, self.element) {
            (UpTo(_), Numeric(_)) => self.redeclares(Redeclaration::LENGTH),
            _ => self,
        }
    }

    const fn precision(self, precision: Precision) -> Row {
        Row { precision, ..self }
    }

    const fn flat(mut self) -> Row {
        self.flags = Qualifier::FLAT;
        self
    }

    const fn patch(mut self) -> Row {
        self.flags = Qualifier::PATCH;
        self
    }

    const fn in_block(mut self) -> Row {
        self.is_in_block = true;
        self
    }

    pub(super) const fn redeclares(self, redeclaration: Redeclaration) -> Row {
        Row {
            redeclaration,
            ..self
        }
    }
}

const INSTANCE_ID: Row = input(InstanceId, INT, VERT, INSTANCES);
const BASE_VERTEX: Row = input(BaseVertex, INT, VERT, desktop(460));
const BASE_INSTANCE: Row = input(BaseInstance, INT, VERT, desktop(460));
const DRAW_ID: Row = input(DrawId, INT, VERT, desktop(460));
const BOUNDING_BOX: Row = output(BoundingBox, VEC4, TESC, Availability::es(320).opengl_only())
    .array(Fixed(2))
    .patch();
const FRAG_DEPTH: Row =
    output(FragDepth, FLOAT, FRAG, since(110, 300)).redeclares(Redeclaration::DEPTH_LAYOUT);

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    // The members of `gl_PerVertex`, in its order.
    output(Position, VEC4, EMITTING, ALWAYS).in_block(),
    output(PointSize, FLOAT, VERT, ALWAYS).in_block(),
    output(PointSize, FLOAT, TESE, TESSELLATION_SIZE).in_block(),
    output(PointSize, FLOAT, GEOM, GEOMETRY_SIZE).in_block(),
    output(ClipDistance, FLOAT, EMITTING, CLIPPING).array(UpTo(MaxClipDistances)).in_block(),
    input(ClipDistance, FLOAT, FRAG, CLIPPING).array(UpTo(MaxClipDistances)),
    output(CullDistance, FLOAT, EMITTING, CULLING).array(UpTo(MaxCullDistances)).in_block(),
    input(CullDistance, FLOAT, FRAG, CULLING).array(UpTo(MaxCullDistances)),
    output(ClipVertex, VEC4, EMITTING, FIXED_FUNCTION).in_block(),
    colour(output(FrontColor, VEC4, EMITTING, FIXED_FUNCTION)),
    colour(output(BackColor, VEC4, EMITTING, FIXED_FUNCTION)),
    colour(output(FrontSecondaryColor, VEC4, EMITTING, FIXED_FUNCTION)),
    colour(output(BackSecondaryColor, VEC4, EMITTING, FIXED_FUNCTION)),
    output(TexCoord, VEC4, EMITTING, FIXED_FUNCTION).array(UpTo(MaxTextureCoords)).in_block(),
    input(TexCoord, VEC4, FRAG, FIXED_FUNCTION).array(UpTo(MaxTextureCoords)).in_block(),
    output(FogFragCoord, FLOAT, EMITTING, FIXED_FUNCTION).in_block(),
    input(FogFragCoord, FLOAT, FRAG, FIXED_FUNCTION).in_block(),
    vertices("gl_in", AddressSpace::Input, TESS, Of(MaxPatchVertices)),
    vertices("gl_in", AddressSpace::Input, GEOM, UpTo(MaxPatchVertices)),
    vertices("gl_out", AddressSpace::Output, TESC, UpTo(MaxPatchVertices)),

    input(VertexId, INT, VERT, since(130, 300).or(&[ExtGpuShader4]).opengl_only()),
    input(VertexIndex, INT, VERT, ALWAYS.vulkan_only()),
    input(InstanceIndex, INT, VERT, ALWAYS.vulkan_only()),
    INSTANCE_ID,
    input(InstanceId, INT, AT_PRIMITIVE, RAYS),
    INSTANCE_ID.named("gl_InstanceIDARB").given(Availability::extension(&[ArbDrawInstanced]).in_stages(VERT).opengl_only()),
    INSTANCE_ID.spelt("gl_InstanceIDEXT", &[ExtDrawInstanced]),
    BASE_VERTEX,
    BASE_VERTEX.spelt("gl_BaseVertexARB", &[ArbShaderDrawParameters]),
    BASE_INSTANCE,
    BASE_INSTANCE.spelt("gl_BaseInstanceARB", &[ArbShaderDrawParameters]),
    DRAW_ID,
    input(DrawId, INT, Stages::TASK.union(Stages::MESH), MESHES),
    DRAW_ID.spelt("gl_DrawIDARB", &[ArbShaderDrawParameters]),
    input(DrawId, INT, Stages::TASK.union(Stages::MESH), MESHES).named("gl_DrawIDARB"),

    input(PatchVertices, INT, TESS, ALWAYS),
    input(TessCoord, VEC3, TESE, ALWAYS),
    output(TessLevelOuter, FLOAT, TESC, ALWAYS).array(Fixed(4)).patch(),
    input(TessLevelOuter, FLOAT, TESE, ALWAYS).array(Fixed(4)).patch(),
    output(TessLevelInner, FLOAT, TESC, ALWAYS).array(Fixed(2)).patch(),
    input(TessLevelInner, FLOAT, TESE, ALWAYS).array(Fixed(2)).patch(),
    BOUNDING_BOX,
    BOUNDING_BOX.spelt("gl_BoundingBoxEXT", &[ExtPrimitiveBoundingBox]),
    BOUNDING_BOX.spelt("gl_BoundingBoxOES", &[OesPrimitiveBoundingBox]),
    input(InvocationId, INT, TESC, ALWAYS),
    input(InvocationId, INT, GEOM, INVOCATIONS),
    input(PrimitiveId, INT, GEOM, ALWAYS).named("gl_PrimitiveIDIn"),
    input(PrimitiveId, INT, TESS, ALWAYS),
    output(PrimitiveId, INT, GEOM, ALWAYS),
    input(PrimitiveId, INT, AT_PRIMITIVE, RAYS),
    input(PrimitiveId, INT, FRAG, PRIMITIVES).flat(),
    output(Layer, INT, GEOM, ALWAYS),
    output(Layer, INT, VERT.union(TESE), EARLY_VIEWPORTS),
    output(Layer, INT, VERT, Availability::extension(&[AmdVertexShaderLayer])).in_block(),
    input(Layer, INT, FRAG, LAYERS).flat(),
    output(ViewportIndex, INT, GEOM, desktop(410).or(&[ArbViewportArray, OesViewportArray])),
    output(ViewportIndex, INT, VERT.union(TESE), EARLY_VIEWPORTS),
    output(ViewportIndex, INT, VERT, Availability::extension(&[AmdVertexShaderViewportIndex])).in_block(),
    input(ViewportIndex, INT, FRAG, VIEWPORTS).flat(),

    input(FragCoord, VEC4, FRAG, ALWAYS).redeclares(Redeclaration::COORDINATE_CONVENTIONS),
    input(FrontFacing, BOOL, FRAG, ALWAYS),
    input(PointCoord, VEC2, FRAG, since(120, 100)).precision(Medium),
    input(HelperInvocation, BOOL, FRAG, HELPERS),
    input(SampleId, INT, FRAG, SAMPLES).precision(Low).flat(),
    input(SamplePosition, VEC2, FRAG, SAMPLES).precision(Medium),
    input(SampleMask, INT, FRAG, COVERAGE).named("gl_SampleMaskIn").array(Fixed(1)).flat(),
    output(SampleMask, INT, FRAG, SAMPLES).array(Fixed(1)).redeclares(Redeclaration::VERBATIM),
    FRAG_DEPTH,
    FRAG_DEPTH.spelt("gl_FragDepthEXT", &[ExtFragDepth]),
    output(FragColor, VEC4, FRAG, OLD_OUTPUTS).precision(Medium),
    output(FragData, VEC4, FRAG, OLD_OUTPUTS).array(Of(MaxDrawBuffers)).precision(Medium),
    input(LastFragData, VEC4, FRAG, LAST_COLOURS).array(Of(MaxDrawBuffers)).precision(Medium).redeclares(Redeclaration::FETCH),
    output(FragStencilRef, INT, FRAG, ALWAYS).spelt("gl_FragStencilRefAMD", &[AmdShaderStencilExport]),

    input(NumWorkGroups, UVEC3, COMP, ALWAYS),
    input(WorkGroupId, UVEC3, COMP, ALWAYS),
    input(LocalInvocationId, UVEC3, COMP, ALWAYS),
    input(GlobalInvocationId, UVEC3, COMP, ALWAYS),
    input(LocalInvocationIndex, UINT, COMP, ALWAYS),

    input(Color, VEC4, VERT, FIXED_FUNCTION),
    colour(input(Color, VEC4, FRAG, FIXED_FUNCTION)),
    input(SecondaryColor, VEC4, VERT, FIXED_FUNCTION),
    colour(input(SecondaryColor, VEC4, FRAG, FIXED_FUNCTION)),
    attribute("gl_Vertex", VEC4),
    attribute("gl_Normal", VEC3),
    attribute("gl_FogCoord", FLOAT),
    attribute("gl_MultiTexCoord0", VEC4),
    attribute("gl_MultiTexCoord1", VEC4),
    attribute("gl_MultiTexCoord2", VEC4),
    attribute("gl_MultiTexCoord3", VEC4),
    attribute("gl_MultiTexCoord4", VEC4),
    attribute("gl_MultiTexCoord5", VEC4),
    attribute("gl_MultiTexCoord6", VEC4),
    attribute("gl_MultiTexCoord7", VEC4),

    state("gl_DepthRange", Struct(DepthRange)).given(DepthRange.availability()),
    state("gl_NumSamples", INT).given(SAMPLES.opengl_only()).precision(Low),
    state("gl_ModelViewMatrix", MAT4),
    state("gl_ModelViewMatrixInverse", MAT4),
    state("gl_ModelViewMatrixTranspose", MAT4),
    state("gl_ModelViewMatrixInverseTranspose", MAT4),
    state("gl_ProjectionMatrix", MAT4),
    state("gl_ProjectionMatrixInverse", MAT4),
    state("gl_ProjectionMatrixTranspose", MAT4),
    state("gl_ProjectionMatrixInverseTranspose", MAT4),
    state("gl_ModelViewProjectionMatrix", MAT4),
    state("gl_ModelViewProjectionMatrixInverse", MAT4),
    state("gl_ModelViewProjectionMatrixTranspose", MAT4),
    state("gl_ModelViewProjectionMatrixInverseTranspose", MAT4),
    state("gl_TextureMatrix", MAT4).array(Of(MaxTextureCoords)),
    state("gl_TextureMatrixInverse", MAT4).array(Of(MaxTextureCoords)),
    state("gl_TextureMatrixTranspose", MAT4).array(Of(MaxTextureCoords)),
    state("gl_TextureMatrixInverseTranspose", MAT4).array(Of(MaxTextureCoords)),
    state("gl_NormalMatrix", MAT3),
    state("gl_NormalScale", FLOAT),
    state("gl_ClipPlane", VEC4).array(Of(MaxClipPlanes)),
    state("gl_TextureEnvColor", VEC4).array(Of(MaxTextureUnits)),
    state("gl_EyePlaneS", VEC4).array(Of(MaxTextureCoords)),
    state("gl_EyePlaneT", VEC4).array(Of(MaxTextureCoords)),
    state("gl_EyePlaneR", VEC4).array(Of(MaxTextureCoords)),
    state("gl_EyePlaneQ", VEC4).array(Of(MaxTextureCoords)),
    state("gl_ObjectPlaneS", VEC4).array(Of(MaxTextureCoords)),
    state("gl_ObjectPlaneT", VEC4).array(Of(MaxTextureCoords)),
    state("gl_ObjectPlaneR", VEC4).array(Of(MaxTextureCoords)),
    state("gl_ObjectPlaneQ", VEC4).array(Of(MaxTextureCoords)),
    state("gl_Point", Struct(Point)),
    state("gl_FrontMaterial", Struct(Material)),
    state("gl_BackMaterial", Struct(Material)),
    state("gl_LightSource", Struct(LightSource)).array(Of(MaxLights)),
    state("gl_LightModel", Struct(LightModel)),
    state("gl_FrontLightModelProduct", Struct(LightModelProducts)),
    state("gl_BackLightModelProduct", Struct(LightModelProducts)),
    state("gl_FrontLightProduct", Struct(LightProducts)).array(Of(MaxLights)),
    state("gl_BackLightProduct", Struct(LightProducts)).array(Of(MaxLights)),
    state("gl_Fog", Struct(Fog)),
];
