//! Inputs and outputs: their types, interpolation and locations, and arrays that count vertices.

use tepui_ir::{
    AddressSpace, ArrayLength, Builtin, Global, GlobalId, LayoutId, Limit, Primitive, Qualifier,
    Qualifiers, Scalar, ScalarKind, Stage, Type,
};
use tepui_source::Span;

use super::ImplicitArray;
use crate::check::Checker;
use crate::check::qualifiers::{
    AUXILIARY_FLAGS, Accepted, INTERPOLATION_FLAGS, LayoutKey, Qualification, flag_name,
};
use crate::check::words::{SHADER4, Storage};
use crate::language::Availability;
use crate::language::Extension::*;

const GLOBAL_IN_AND_OUT: Availability = Availability::since(130, 300).or(&[
    ArbExplicitAttribLocation,
    ArbFragmentCoordConventions,
    ArbSeparateShaderObjects,
    ExtSeparateShaderObjects,
    AmdConservativeDepth,
    ExtGpuShader4,
]);
/// Of vertex inputs and fragment outputs.
const OUTER_LOCATIONS: Availability =
    Availability::since(330, 300).or(&[ArbExplicitAttribLocation]);
/// Of what passes between stages.
pub(super) const INNER_LOCATIONS: Availability =
    Availability::since(410, 310).or(&[ArbSeparateShaderObjects, ExtSeparateShaderObjects]);

/// The flags that some input or output may have.
pub(super) const VARYING_FLAGS: Qualifier = (INTERPOLATION_FLAGS.union(AUXILIARY_FLAGS))
    .union(Qualifier::INVARIANT.union(Qualifier::PRECISE))
    .union(Qualifier::PER_PRIMITIVE.union(Qualifier::PER_VERTEX));

impl Checker<'_> {
    /// Whether `in`, `out`, `attribute` or `varying` means an input or an output here.
    pub(super) fn varying_space(&mut self, storage: Storage, span: Span) -> Option<AddressSpace> {
        let keyword = storage.keyword();
        match storage {
            Storage::In | Storage::Out => {
                self.require(
                    &GLOBAL_IN_AND_OUT,
                    format_args!("`{keyword}` on a global variable"),
                    span,
                );
            }
            Storage::InOut => {}
            _ if self.language.at_least(420, u16::MAX) && !self.language.is_compatibility() => {
                self.warning(span, format!("`{keyword}` needs the compatibility profile"));
            }
            _ => {}
        }
        match (storage, self.language.stage) {
            (Storage::InOut, _) => return self.fetched_space(span),
            (Storage::Attribute, Stage::Vertex) | (Storage::Varying, Stage::Fragment) => {
                return Some(AddressSpace::Input);
            }
            (Storage::Varying, Stage::Vertex) => return Some(AddressSpace::Output),
            (Storage::Varying, Stage::Geometry) if self.language.is_compatibility() => {
                self.warning(span, "`varying` has no effect in a geometry shader");
                return Some(AddressSpace::Private);
            }
            (Storage::In, _) if self.has_varyings(AddressSpace::Input) => {
                return Some(AddressSpace::Input);
            }
            (Storage::Out, _) if self.has_varyings(AddressSpace::Output) => {
                return Some(AddressSpace::Output);
            }
            (_, stage) => self.error(
                span,
                format!(
                    "a {} shader cannot have `{keyword}` variables",
                    stage.description()
                ),
            ),
        }
        None
    }

    /// Whether the stage can declare inputs or outputs. With intrinsics, any can declare built-ins.
    pub(super) fn has_varyings(&self, space: AddressSpace) -> bool {
        self.language.stage < Stage::Compute
            || (self.language.stage, space) == (Stage::Mesh, AddressSpace::Output)
            || self.language.has(ExtSpirvIntrinsics)
    }

    /// Whether these are the inputs of a vertex shader or the outputs of a fragment shader.
    pub(super) fn is_outer_interface(&self, space: AddressSpace) -> bool {
        matches!(
            (self.language.stage, space),
            (Stage::Vertex, AddressSpace::Input) | (Stage::Fragment, AddressSpace::Output)
        )
    }

    pub(super) fn accepted_by_varying(&self, space: AddressSpace) -> Accepted {
        use LayoutId::*;
        use LayoutKey::Id;
        let outer = Qualifier::INVARIANT | Qualifier::PRECISE;
        match (self.language.stage, space) {
            (Stage::Vertex, AddressSpace::Input) => {
                Accepted::stored("a vertex input", outer, |key| {
                    matches!(key, Id(Location | Component))
                })
            }
            (Stage::Fragment, AddressSpace::Output) => {
                Accepted::stored("a fragment output", outer, |key| {
                    matches!(
                        key,
                        Id(Location | Component | Index) | LayoutKey::Noncoherent
                    )
                })
            }
            (_, AddressSpace::Input) => Accepted::stored("an input", VARYING_FLAGS, |key| {
                matches!(key, Id(Location | Component))
            }),
            _ => Accepted::stored("an output", VARYING_FLAGS, |key| {
                matches!(
                    key,
                    Id(Location | Component | XfbBuffer | XfbOffset | XfbStride | Stream)
                )
            }),
        }
    }

    pub(super) fn varying_variable(&mut self, qualification: &Qualification, global: &mut Global) {
        let (space, span) = (global.space, global.span);
        global.qualifiers = self.accept_qualifiers(qualification, &self.accepted_by_varying(space));
        self.qualify_fetch(qualification, None, &mut global.qualifiers);
        if qualification.storage == Some(Storage::Varying) && !self.language.has(ExtGpuShader4) {
            for flag in qualification.flags & (INTERPOLATION_FLAGS | Qualifier::SAMPLE) {
                self.error(
                    qualification.span,
                    format!("`{}` cannot go with `varying`", flag_name(flag)),
                );
            }
        }
        if let (Some(storage @ (Storage::Attribute | Storage::Varying)), Some(item)) =
            (qualification.storage, qualification.layout.first())
        {
            self.error_unless_vulkan(
                item.span,
                format!("a layout cannot go with `{}`", storage.keyword()),
            );
        }
        let ty = self.type_per_vertex(global);
        match qualification.find(LayoutKey::Id(LayoutId::Location)) {
            Some(item) if self.is_outer_interface(space) => {
                self.require(&OUTER_LOCATIONS, "`location`", item.span);
            }
            Some(item) => {
                self.require(&INNER_LOCATIONS, "`location` between stages", item.span);
            }
            None if self.options.requires_locations && qualification.decorations.is_none() => {
                self.missing_layout(span, "location", "-fauto-map-locations")
            }
            None => {}
        }
        for id in [LayoutId::Component, LayoutId::Index] {
            if global.qualifiers.get(id).is_some()
                && global.qualifiers.get(LayoutId::Location).is_none()
            {
                self.error(
                    qualification.span_of(LayoutKey::Id(id)),
                    format!("`{}` needs a `location`", id.name()),
                );
            }
        }
        if global
            .qualifiers
            .get(LayoutId::Index)
            .is_some_and(|index| index > 1)
        {
            self.error(
                qualification.span_of(LayoutKey::Id(LayoutId::Index)),
                "`index` must be 0 or 1",
            );
        }
        self.require_lengths_of_variable(ty, span);
        if qualification.decorations.is_some()
            && global.qualifiers.get(LayoutId::Location).is_none()
        {
            // It is a built-in, of which we know nothing.
            return;
        }
        self.check_varying(ty, space, &global.qualifiers, span);
        if space == AddressSpace::Output {
            self.resolve_feedback(&mut global.qualifiers, ty, span);
        }
    }

    /// The type of an input or output, less the dimension that counts vertices.
    pub(super) fn type_per_vertex(&mut self, global: &Global) -> Type {
        if !self.module.is_per_vertex(global) || global.ty == Type::ERROR {
            return global.ty;
        }
        let Some((element, _)) = self.module.types.as_array(global.ty) else {
            self.error(
                global.span,
                "this must be an array, with an element for each vertex",
            );
            return global.ty;
        };
        self.require_lengths(element, global.span);
        element
    }

    /// The rules for a variable and for a member of a block alike.
    pub(super) fn check_varying(
        &mut self,
        ty: Type,
        space: AddressSpace,
        qualifiers: &Qualifiers,
        span: Span,
    ) {
        let (stage, flags) = (self.language.stage, qualifiers.flags);
        if let Some(fault) = self.varying_type_fault(ty, space) {
            let side = if space == AddressSpace::Input {
                "input"
            } else {
                "output"
            };
            self.error(
                span,
                format!("a {} {side} cannot {fault}", stage.description()),
            );
        }
        let is_interpolated = match (stage, space) {
            (Stage::Fragment, AddressSpace::Input) => true,
            (Stage::Vertex, AddressSpace::Output) => {
                self.language.is_es() && self.language.version.number == 300
            }
            _ => false,
        };
        let cannot_interpolate =
            |scalar: Scalar| scalar.kind() != ScalarKind::Float || scalar == Scalar::F64;
        if is_interpolated
            && !flags.intersects(Qualifier::FLAT | Qualifier::PER_VERTEX)
            && self.language.allows(&SHADER4)
            && self
                .module
                .types
                .contents(ty)
                .has_scalar(|s| s != Scalar::Bool && cannot_interpolate(s))
        {
            let message = "this holds an integer or a double, so it must be `flat`";
            match self
                .module
                .types
                .contents(ty)
                .has_scalar(|s| s.bits() >= 32 && cannot_interpolate(s))
            {
                true => self.error(span, message),
                false => self.error_unless_vulkan(span, message),
            }
        }
        self.check_patch(flags, space, span);
        self.check_invariance(flags, space, None, span);
        if let Some(component) = qualifiers.get(LayoutId::Component) {
            self.check_component(ty, component, span);
        }
    }

    pub(super) fn check_patch(&mut self, flags: Qualifier, space: AddressSpace, span: Span) {
        let side = (self.language.stage, space);
        let is_fragment_input = side == (Stage::Fragment, AddressSpace::Input);
        if flags.contains(Qualifier::PER_VERTEX) && !is_fragment_input {
            self.error(
                span,
                "`pervertexEXT` only qualifies the input of a fragment shader",
            );
        }
        if flags.contains(Qualifier::PER_PRIMITIVE)
            && !is_fragment_input
            && side != (Stage::Mesh, AddressSpace::Output)
        {
            self.error(
                span,
                "`perprimitiveEXT` only qualifies what passes from a mesh to a fragment shader",
            );
        }
        let is_between_tessellation = matches!(
            (self.language.stage, space),
            (Stage::TessControl, AddressSpace::Output)
                | (Stage::TessEvaluation, AddressSpace::Input)
        );
        if flags.contains(Qualifier::PATCH) && !is_between_tessellation {
            self.error(
                span,
                "`patch` only qualifies what passes between the two tessellation shaders",
            );
        }
    }

    /// What an input or output of this type would have to be able to do.
    fn varying_type_fault(&self, ty: Type, space: AddressSpace) -> Option<&'static str> {
        const DOUBLE_ATTRIBUTES: Availability =
            Availability::desktop(410).or(&[ArbVertexAttrib64bit]);
        let (types, language) = (&self.module.types, &self.language);
        let (contents, innermost) = (types.contents(ty), types.innermost(ty));
        let is_array = innermost != ty;
        let is_outer = self.is_outer_interface(space);
        let (is_attribute, is_colour) = (
            is_outer && space == AddressSpace::Input,
            is_outer && space == AddressSpace::Output,
        );
        let is_flattened =
            language.is_es() && matches!(language.stage, Stage::Vertex | Stage::Fragment);
        let has_double = contents.has_scalar(|scalar| scalar == Scalar::F64);
        let faults = [
            (contents.has_opaque, "hold an opaque handle"),
            (
                contents.has_special && !language.has(ExtSpirvIntrinsics),
                "hold a reference or a cooperative matrix",
            ),
            (
                contents.has_scalar(|scalar| scalar == Scalar::Bool),
                "hold a `bool`",
            ),
            (
                contents.has_struct && (is_outer || !language.at_least(150, 300)),
                "be a struct",
            ),
            (
                innermost.is_integer() && !language.allows(&SHADER4),
                "be an integer in this version",
            ),
            (
                is_attribute && is_array && !language.at_least(150, u16::MAX),
                "be an array in this version",
            ),
            (
                is_attribute && has_double && !language.allows(&DOUBLE_ATTRIBUTES),
                "be a double in this version",
            ),
            (
                is_colour && (contents.has_matrix || has_double),
                "be a matrix or a double",
            ),
            (
                is_flattened && contents.depth > 1,
                "nest arrays or structs in GLSL ES",
            ),
        ];
        faults
            .into_iter()
            .find(|fault| fault.0)
            .map(|fault| fault.1)
    }

    pub(super) fn check_invariance(
        &mut self,
        flags: Qualifier,
        space: AddressSpace,
        builtin: Option<Builtin>,
        span: Span,
    ) {
        if !flags.contains(Qualifier::INVARIANT) {
            return;
        }
        let language = &self.language;
        let is_allowed = match (space, language.stage) {
            (AddressSpace::Output, Stage::Fragment) => language.at_least(130, 100),
            (AddressSpace::Output, _) => true,
            (AddressSpace::Input, Stage::Vertex) => false,
            (AddressSpace::Input, _) => {
                !language.at_least(430, 300) && builtin != Some(Builtin::FrontFacing)
            }
            _ => false,
        };
        if !is_allowed {
            self.error(
                span,
                "only what one stage hands to the next can be `invariant`",
            );
        }
    }

    fn check_component(&mut self, ty: Type, component: u32, span: Span) {
        let element = self.module.types.innermost(ty);
        let slots = element
            .component()
            .map_or(1, |scalar| scalar.bits().div_ceil(32));
        let fault = if !element.is_scalar_or_vector() {
            "only a scalar, a vector or an array of them can have a `component`"
        } else if component.saturating_add(slots * element.width() as u32) > 4 {
            "with this `component`, this does not fit in its location"
        } else if !component.is_multiple_of(slots) {
            "the `component` of a double must be even"
        } else {
            return;
        };
        if ty != Type::ERROR {
            self.error(span, fault);
        }
    }

    /// How many vertices the stage's layout gives to its inputs or outputs.
    fn declared_vertex_count(&self, global: &Global) -> Option<u32> {
        let counts_primitives = global.qualifiers.flags.contains(Qualifier::PER_PRIMITIVE)
            || global.builtin.is_some_and(Builtin::is_primitive_indices);
        match (self.language.stage, global.space) {
            (Stage::Mesh, _) if counts_primitives => self.module.modes.output_primitives,
            (Stage::Mesh, _) => self.module.modes.output_vertices,
            // It may leave out the last vertices of a triangle.
            (Stage::Fragment, _) => Some(
                self.module
                    .types
                    .part_count(global.ty)
                    .map_or(3, |own| own.min(3)),
            ),
            (Stage::TessControl, AddressSpace::Output) => self.module.modes.output_vertices,
            (Stage::Geometry, _) => Some(match self.module.modes.input_primitive? {
                Primitive::Lines => 2,
                Primitive::Triangles => 3,
                Primitive::LinesAdjacency => 4,
                Primitive::TrianglesAdjacency => 6,
                _ => 1,
            }),
            _ => Some(self.limit(Limit::MaxPatchVertices).max(1)),
        }
    }

    /// Gives an array that counts vertices the length that the layout asks for, or checks it.
    pub(super) fn size_per_vertex(&mut self, id: GlobalId, span: Span) {
        let global = self.module.global(id);
        let array = self.module.types.as_array(global.ty);
        let Some((element, length)) = array.filter(|_| self.module.is_per_vertex(global)) else {
            return;
        };
        match (length, self.declared_vertex_count(global)) {
            (ArrayLength::Implicit, None) => {}
            (ArrayLength::Implicit, Some(count)) => {
                let ty = self
                    .module
                    .types
                    .array(element, ArrayLength::Literal(count.max(1)));
                self.resize(ImplicitArray::Global(id), ty, span);
            }
            (length, Some(count)) if length.for_layout() != count => {
                let message = format!(
                    "there are {count} vertices, but this array has the length {}",
                    length.for_layout()
                );
                let place = if global.span.is_none() {
                    span
                } else {
                    global.span
                };
                self.error(place, message);
            }
            (_, Some(_)) => {}
            (_, None) if self.language.stage == Stage::Mesh => {}
            (length, None) => {
                let (count, earlier) = *self
                    .interface
                    .vertex_count
                    .get_or_insert((length.for_layout(), span));
                if count != length.for_layout() {
                    self.conflict(
                        span,
                        format!("this array must have the length {count}, as an earlier one has"),
                        earlier,
                    );
                }
            }
        }
    }
}
