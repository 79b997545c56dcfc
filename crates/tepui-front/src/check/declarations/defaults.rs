//! Declarations that are only qualifiers: the stage's execution modes, and defaults for blocks.

use tepui_ir::{
    ConstData, LayoutId, Limit, ModeFlags, Modes, Precision, Primitive, Qualifier, Qualifiers,
    SpecConstant, Stage, Type,
};
use tepui_source::{Name, Span};

use super::block_header::is_row_major;
use crate::check::Checker;
use crate::check::qualifiers::{Accepted, LayoutItem, LayoutKey, Qualification};
use crate::check::words::Storage;
use crate::language::Extension;

const SIZE_LIMITS: [Limit; 3] = [
    Limit::MaxComputeWorkGroupSizeX,
    Limit::MaxComputeWorkGroupSizeY,
    Limit::MaxComputeWorkGroupSizeZ,
];

/// The layout qualifiers that `in;`, `out;`, `uniform;` or `buffer;` takes in a stage.
fn accepted_keys(storage: Storage, stage: Stage) -> fn(LayoutKey) -> bool {
    use LayoutId::{Stream, XfbBuffer, XfbStride};
    use LayoutKey::*;
    use tepui_ir::Primitive::*;
    match (storage, stage) {
        (Storage::Uniform | Storage::Buffer | Storage::Shared, _) => {
            |key| matches!(key, Packing(_) | RowMajor | ColumnMajor)
        }
        (Storage::In, Stage::TessEvaluation) => |key| {
            matches!(
                key,
                Primitive(Triangles | Quads | Isolines) | Spacing(_) | Winding(_) | PointMode
            )
        },
        (Storage::In, Stage::Geometry) => |key| {
            matches!(
                key,
                Primitive(Points | Lines | LinesAdjacency | Triangles | TrianglesAdjacency)
                    | Invocations
            )
        },
        (Storage::In, Stage::Fragment) => |key| matches!(key, EarlyFragmentTests | Mode(_)),
        (Storage::In, _) if stage.has_workgroups() => {
            |key| matches!(key, LocalSize(_) | LocalSizeId(_) | Mode(_))
        }
        (Storage::Out, Stage::Mesh) => |key| {
            matches!(
                key,
                Primitive(Points | Lines | Triangles) | MaxVertices | MaxPrimitives
            )
        },
        (Storage::Out, Stage::Vertex | Stage::TessEvaluation) => {
            |key| matches!(key, Id(XfbBuffer | XfbStride))
        }
        (Storage::Out, Stage::TessControl) => {
            |key| matches!(key, Vertices | Id(XfbBuffer | XfbStride))
        }
        (Storage::Out, Stage::Geometry) => |key| {
            matches!(
                key,
                Primitive(Points | LineStrip | TriangleStrip)
                    | MaxVertices
                    | Id(XfbBuffer | XfbStride | Stream)
            )
        },
        (Storage::Out, Stage::Fragment) => |key| matches!(key, BlendSupport(_)),
        _ => |_| false,
    }
}

/// Sets a mode, and says whether that contradicts what it was.
fn contradicts<T: PartialEq + Copy>(mode: &mut Option<T>, value: T) -> bool {
    mode.replace(value).is_some_and(|earlier| earlier != value)
}

impl Checker<'_> {
    pub(super) fn default_layout(&mut self, qualification: &Qualification) {
        use Storage::{Buffer, In, Out, Shared, Uniform};
        let span = qualification.span;
        if let ([item], None) = (&qualification.layout[..], qualification.storage)
            && item.key == LayoutKey::Mode(ModeFlags::PRIMITIVE_CULLING)
        {
            return self.set_mode(*item, In);
        }
        let Some(storage @ (In | Out | Uniform | Buffer | Shared)) = qualification.storage else {
            return self.error(span, "these qualifiers need a type and a name");
        };
        self.require_global_scope("a default layout", span);
        if qualification.precision != Precision::None {
            self.error(span, "a default layout cannot have a precision");
        }
        let keys = accepted_keys(storage, self.language.stage);
        let accepted = Accepted::stored("a default layout of this stage", Qualifier::empty(), keys);
        self.refuse_decorations(qualification, &accepted);
        let qualifiers = self.accept_qualifiers(qualification, &accepted);
        let defaults = match storage {
            Uniform => {
                self.refuse_std430(qualification);
                &mut self.interface.uniform_defaults
            }
            Buffer => &mut self.interface.buffer_defaults,
            Shared => &mut self.interface.shared_defaults,
            _ => return self.stage_layout(qualification, storage, keys, &qualifiers),
        };
        defaults.packing = qualifiers.packing.unwrap_or(defaults.packing);
        defaults.is_row_major = is_row_major(qualification).unwrap_or(defaults.is_row_major);
    }

    /// Takes the other qualifiers of a `spirv_execution_mode`, which needs none.
    pub(super) fn layout_beside_mode(&mut self, qualification: &Qualification) {
        let others = Qualification {
            states_mode: false,
            ..qualification.clone()
        };
        match others.storage {
            Some(_) => self.default_layout(&others),
            None => self.check_qualifiers(&others, &Accepted::nothing("a `spirv_execution_mode`")),
        }
    }

    fn stage_layout(
        &mut self,
        qualification: &Qualification,
        storage: Storage,
        keys: fn(LayoutKey) -> bool,
        qualifiers: &Qualifiers,
    ) {
        let span = qualification.span;
        self.check_feedback_limits(qualifiers, span);
        let interface = &mut self.interface;
        interface.stream = qualifiers.get(LayoutId::Stream).or(interface.stream);
        interface.xfb_buffer = qualifiers
            .get(LayoutId::XfbBuffer)
            .unwrap_or(interface.xfb_buffer);
        if let Some(stride) = qualifiers.get(LayoutId::XfbStride) {
            self.set_feedback_stride(self.interface.xfb_buffer, stride, 4, span);
        }
        if self.language.stage.has_workgroups() && storage == Storage::In {
            for item in qualification
                .layout
                .iter()
                .filter(|item| matches!(item.key, LayoutKey::Mode(_)))
            {
                self.set_mode(*item, storage);
            }
            return self.declare_workgroup_size(qualification);
        }
        let counts = |modes: &Modes| {
            (
                modes.input_primitive.is_some(),
                modes.output_vertices.is_some(),
                modes.output_primitives.is_some(),
            )
        };
        let known = counts(&self.module.modes);
        for item in qualification.layout.iter().filter(|item| keys(item.key)) {
            // Of one declaration's values for a name, the last holds.
            self.set_mode(qualification.find(item.key).unwrap_or(*item), storage);
        }
        if counts(&self.module.modes) != known {
            self.module
                .global_ids()
                .for_each(|id| self.size_per_vertex(id, span));
        }
    }

    fn set_mode(&mut self, item: LayoutItem, storage: Storage) {
        let value = match item.key {
            LayoutKey::Vertices => self.within(item, 1, Limit::MaxPatchVertices),
            LayoutKey::MaxVertices if self.language.stage == Stage::Mesh => item.value,
            LayoutKey::MaxVertices => self.within(item, 0, Limit::MaxGeometryOutputVertices),
            LayoutKey::Invocations => self.within(item, 1, Limit::MaxGeometryShaderInvocations),
            _ => item.value,
        };
        let modes = &mut self.module.modes;
        let primitive: &mut Option<Primitive> = match storage {
            Storage::In => &mut modes.input_primitive,
            _ => &mut modes.output_primitive,
        };
        let is_contradiction = match item.key {
            LayoutKey::Primitive(named) => contradicts(primitive, named),
            LayoutKey::Spacing(spacing) => contradicts(&mut modes.spacing, spacing),
            LayoutKey::Winding(winding) => contradicts(&mut modes.winding, winding),
            LayoutKey::Vertices | LayoutKey::MaxVertices => {
                contradicts(&mut modes.output_vertices, value)
            }
            LayoutKey::Invocations => contradicts(&mut modes.invocations, value),
            LayoutKey::MaxPrimitives => contradicts(&mut modes.output_primitives, value),
            LayoutKey::Mode(mode) => {
                modes.flags |= mode;
                // Only the ARB extension implies the early tests.
                modes.early_fragment_tests |= mode == ModeFlags::POST_DEPTH_COVERAGE
                    && self.language.has(Extension::ArbPostDepthCoverage);
                let rivals = [ModeFlags::INTERLOCKS, ModeFlags::DERIVATIVE_GROUPS];
                rivals
                    .iter()
                    .any(|&rivals| (modes.flags & rivals).iter().count() > 1)
            }
            key => {
                modes.point_mode |= key == LayoutKey::PointMode;
                modes.early_fragment_tests |= key == LayoutKey::EarlyFragmentTests;
                let equation = key
                    .blend_equation()
                    .filter(|name| !modes.blend_support.contains(name));
                modes.blend_support.extend(equation);
                false
            }
        };
        if is_contradiction {
            self.contradiction(item.span);
        }
    }

    fn contradiction(&mut self, span: Span) {
        self.error(span, "this contradicts an earlier layout of the stage");
    }

    /// The value of a qualifier, which is reported if it is out of range.
    fn within(&mut self, item: LayoutItem, least: u32, limit: Limit) -> u32 {
        let most = self.limit(limit);
        if !(least..=most).contains(&item.value) {
            self.error(
                item.span,
                format!("`{}` must be from {least} to {most}", item.key.name()),
            );
        }
        item.value.max(least)
    }

    fn declare_workgroup_size(&mut self, qualification: &Qualification) {
        let is_stated = |axis| qualification.find(LayoutKey::LocalSize(axis)).is_some();
        // glslc lets each declaration give some of the axes.
        let states_all = (0..3).any(is_stated) && !self.language.is_vulkan();
        for (axis, limit) in SIZE_LIMITS.into_iter().enumerate() {
            let size = qualification.find(LayoutKey::LocalSize(axis as u8));
            let size = size
                .map(|item| self.within(item, 1, limit))
                .or(states_all.then_some(1));
            if size.is_some_and(|size| contradicts(&mut self.interface.local_sizes[axis], size)) {
                self.contradiction(qualification.span_of(LayoutKey::LocalSize(axis as u8)));
            }
            if let Some(item) = qualification.find(LayoutKey::LocalSizeId(axis as u8)) {
                self.specialise_axis(axis, item);
            }
        }
        let sizes = self.interface.local_sizes.map(|size| size.unwrap_or(1));
        let limit = self.limit(Limit::MaxComputeWorkGroupInvocations);
        if sizes.into_iter().fold(1, u32::saturating_mul) > limit {
            self.error(
                qualification.span,
                format!("a workgroup can have at most {limit} invocations"),
            );
        }
        let module = &mut self.module;
        module.modes.workgroup_size = Some([0, 1, 2].map(|axis| {
            let size = module.constants.u32(sizes[axis]);
            self.interface.local_size_ids[axis].map_or(size, |id| {
                module.spec_constants[id.index()].default = size;
                module
                    .constants
                    .intern(Type::U32, ConstData::Specialisation(id))
            })
        }));
    }

    fn specialise_axis(&mut self, axis: usize, item: LayoutItem) {
        match self.interface.local_size_ids[axis] {
            Some(id) if self.module.spec_constants[id.index()].id != item.value => {
                self.contradiction(item.span)
            }
            Some(_) => {}
            None => {
                let default = self.module.constants.u32(1);
                let constant = SpecConstant {
                    name: Name::NONE,
                    span: item.span,
                    id: item.value,
                    default,
                };
                self.interface.local_size_ids[axis] = Some(self.add_specialisation(constant));
            }
        }
    }
}
