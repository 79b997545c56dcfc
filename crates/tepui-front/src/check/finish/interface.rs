//! Rules that span all of a shader's inputs or outputs.

use std::ops::Range;

use tepui_ir::layout::location_count;
use tepui_ir::{
    AddressSpace, Builtin, Global, GlobalId, LayoutId, Limit, Qualifier, Qualifiers, Stage, Type,
};
use tepui_source::Span;

use crate::check::Checker;

/// An input or output variable, or one member of such a block.
pub(in crate::check) struct Part<'m> {
    pub member: Option<usize>,
    /// Without a dimension that counts vertices.
    pub ty: Type,
    pub qualifiers: &'m Qualifiers,
    pub span: Span,
}

impl Checker<'_> {
    pub(super) fn finish_interface(&mut self) {
        if self.module.modes.all_invariant {
            let outputs = self
                .module
                .globals
                .iter_mut()
                .filter(|global| global.space == AddressSpace::Output);
            outputs.for_each(|output| output.qualifiers.flags |= Qualifier::INVARIANT);
        }
        if self.language.stage == Stage::Fragment {
            self.check_colour_outputs();
            if self.language.is_es() && !self.language.is_vulkan() {
                self.require_output_locations();
            }
        }
        self.check_distances();
        if !self.options.is_unit {
            self.check_locations();
        }
    }

    pub(in crate::check) fn interface_parts(&self, id: GlobalId) -> impl Iterator<Item = Part<'_>> {
        let (global, types) = (self.module.global(id), &self.module.types);
        let block = types
            .as_struct(types.innermost(global.ty))
            .filter(|definition| definition.is_block);
        let whole = block.is_none().then(|| Part {
            member: None,
            ty: if self.module.is_per_vertex(global) {
                types.part(global.ty, 0)
            } else {
                global.ty
            },
            qualifiers: &global.qualifiers,
            span: global.span,
        });
        let members = block
            .into_iter()
            .flat_map(|block| block.members.iter().enumerate());
        whole.into_iter().chain(members.map(|(index, member)| Part {
            member: Some(index),
            ty: member.ty,
            qualifiers: &member.qualifiers,
            span: member.span,
        }))
    }

    fn outputs(&self) -> impl Iterator<Item = &Global> + Clone {
        (self.module.globals.iter()).filter(|global| global.space == AddressSpace::Output)
    }

    /// A fragment shader writes `gl_FragColor`, `gl_FragData` or outputs of its own.
    fn check_colour_outputs(&mut self) {
        let written = |kind| {
            self.outputs()
                .find(|output| output.builtin == kind && output.is_written)
        };
        let mut kinds = [Some(Builtin::FragColor), Some(Builtin::FragData), None]
            .into_iter()
            .filter_map(written);
        if let (Some(first), Some(second)) = (kinds.next(), kinds.next()) {
            let message = format!(
                "a shader cannot write both `{}` and `{}`",
                self.text(first.name),
                self.text(second.name)
            );
            self.error(second.span, message);
        }
    }

    fn require_output_locations(&mut self) {
        let own = self.outputs().filter(|output| output.builtin.is_none());
        let unplaced = own
            .clone()
            .find(|output| output.qualifiers.get(LayoutId::Location).is_none());
        if let (2.., Some(output)) = (own.count(), unplaced) {
            self.error(
                output.span,
                "where there are several outputs, each needs a `location`",
            );
        }
    }

    fn check_distances(&mut self) {
        let limit = self.limit(Limit::MaxCombinedClipAndCullDistances);
        for space in [AddressSpace::Input, AddressSpace::Output] {
            let is_distance = |global: &&Global| {
                global.space == space
                    && matches!(
                        global.builtin,
                        Some(Builtin::ClipDistance | Builtin::CullDistance)
                    )
            };
            let is_sized = |global: &&Global| {
                global.is_mentioned || !global.qualifiers.flags.contains(Qualifier::IMPLICIT_LENGTH)
            };
            let distances = self
                .module
                .globals
                .iter()
                .filter(is_distance)
                .filter(is_sized);
            let lengths = distances.filter_map(|global| self.module.types.part_count(global.ty));
            if lengths.clone().count() > 1 && lengths.fold(0, u32::saturating_add) > limit {
                let message = format!(
                    "`gl_ClipDistance` and `gl_CullDistance` can have at most {limit} elements \
                     together"
                );
                self.error_unless_vulkan(Span::NONE, message);
            }
        }
    }

    /// Reports inputs or outputs that share a component of a location.
    fn check_locations(&mut self) {
        // Each component of each index has a range of its own, so that one sort serves.
        const STRIDE: u64 = 1 << 34;
        let mut sides = [(); 2].map(|()| Vec::<(u64, u64, Span)>::with_capacity(32));
        let may_alias = self.language.stage == Stage::Vertex
            && !self.language.is_vulkan()
            && !self.language.is_es();
        for id in self.module.global_ids() {
            let space = self.module.global(id).space;
            if !(space == AddressSpace::Output || (space == AddressSpace::Input && !may_alias)) {
                continue;
            }
            for part in self.interface_parts(id) {
                let Some(location) = part.qualifiers.get(LayoutId::Location) else {
                    continue;
                };
                let count = u64::from(location_count(&self.module.types, part.ty));
                let index = part.qualifiers.get(LayoutId::Index).unwrap_or(0).min(1);
                for component in self.components(&part) {
                    let start = u64::from(4 * index + component) * STRIDE + u64::from(location);
                    let side = &mut sides[usize::from(space == AddressSpace::Output)];
                    side.push((start, start + count, part.span));
                }
            }
        }
        for mut stretches in sides {
            self.report_overlaps(&mut stretches, "this shares a location with another");
        }
    }

    /// The components that a part takes in every one of its locations.
    fn components(&self, part: &Part) -> Range<u32> {
        let element = self.module.types.innermost(part.ty);
        let slots = element.width() as u32
            * element
                .component()
                .map_or(1, |scalar| scalar.bits().div_ceil(32));
        let first = part.qualifiers.get(LayoutId::Component).unwrap_or(0).min(3);
        first..(first + (slots - 1) % 4 + 1).min(4)
    }
}
