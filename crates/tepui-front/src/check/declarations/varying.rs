//! Declaring inputs and outputs: which stages have them, and their locations.

use tepui_ir::{AddressSpace, Global, LayoutId, Qualifier, Stage};
use tepui_source::Span;

use crate::check::Checker;
use crate::check::qualifiers::{
    AUXILIARY_FLAGS, Accepted, INTERPOLATION_FLAGS, LayoutKey, Qualification,
};
use crate::check::words::Storage;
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
                    format!("`{}` cannot go with `varying`", flag.keyword()),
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
        self.check_location(qualification, global);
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

    /// Checks `location`, and the `component` and `index` that go with it.
    fn check_location(&mut self, qualification: &Qualification, global: &Global) {
        let (space, span) = (global.space, global.span);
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
    }
}
