//! The offsets or locations of a block's members.

use tepui_ir::layout::{Layout, align_up, location_count};
use tepui_ir::{AddressSpace, LayoutId, Member, Qualifiers, Struct};
use tepui_source::{Diagnostic, Span};

use crate::check::Checker;

/// The most bytes that a block may take.
const MAX_BLOCK_BYTES: u64 = 1 << 31;

impl Checker<'_> {
    /// Resolves what the members do not state. It may run again once their lengths are settled.
    pub(super) fn lay_out(
        &mut self,
        block: &mut Struct,
        space: AddressSpace,
        qualifiers: Qualifiers,
    ) {
        match qualifiers.packing {
            Some(packing) => {
                let align = qualifiers.get(LayoutId::Align);
                self.assign_offsets(&mut block.members, Layout::new(packing.rules()), align);
            }
            None if matches!(space, AddressSpace::Input | AddressSpace::Output) => {
                self.assign_locations(&mut block.members, qualifiers.get(LayoutId::Location));
            }
            None => {}
        }
    }

    fn assign_offsets(&mut self, members: &mut [Member], layout: Layout, block_align: Option<u32>) {
        let mut placed = Vec::with_capacity(members.len());
        let mut next = 0;
        for member in members {
            let extent = layout
                .of_block_member(member)
                .extent(&self.module.types, member.ty);
            if let Some(offset) = member.qualifiers.written(LayoutId::Offset).map(u64::from) {
                if !offset.is_multiple_of(extent.alignment) {
                    self.error(
                        member.span,
                        format!(
                            "the offset of this member must be a multiple of {}",
                            extent.alignment
                        ),
                    );
                }
                // Vulkan lets members come in any order.
                if offset < next && !self.language.is_vulkan() {
                    self.error(
                        member.span,
                        format!("the offset of this member must be at least {next}"),
                    );
                } else {
                    next = offset;
                }
            }
            let align = member
                .qualifiers
                .get(LayoutId::Align)
                .or(block_align)
                .unwrap_or(1);
            let offset = align_up(next, extent.alignment.max(align.into()));
            next = offset.saturating_add(extent.size);
            if next > MAX_BLOCK_BYTES {
                return self.error(
                    member.span,
                    format!("a block can take at most {MAX_BLOCK_BYTES} bytes"),
                );
            }
            member.qualifiers.resolve(LayoutId::Offset, offset as u32);
            placed.push((offset, next, member.span));
        }
        self.report_overlaps(&mut placed, "this member overlaps another");
    }

    /// Reports each stretch, from its start to its end, that begins inside another.
    pub(in crate::check) fn report_overlaps(
        &mut self,
        stretches: &mut [(u64, u64, Span)],
        message: &str,
    ) {
        stretches.sort_by_key(|stretch| stretch.0);
        let mut furthest = (0, Span::NONE);
        for &mut (start, end, span) in stretches {
            if start < furthest.0 {
                self.report(Diagnostic::error(span, message).with_label(furthest.1, "the other"));
            }
            if end > furthest.0 {
                furthest = (end, span);
            }
        }
    }

    fn assign_locations(&mut self, members: &mut [Member], block_location: Option<u32>) {
        let is_placed = |member: &Member| member.qualifiers.written(LayoutId::Location).is_some();
        if block_location.is_none()
            && let Some(unplaced) = members.iter().find(|member| !is_placed(member))
        {
            if members.iter().any(is_placed) {
                self.error(
                    unplaced.span,
                    "in a block without a `location`, all members need one if any has one",
                );
            } else if let Some(member) = members
                .iter()
                .find(|m| m.qualifiers.get(LayoutId::Component).is_some())
            {
                self.error(member.span, "`component` needs a `location`");
            }
            return;
        }
        let mut next = block_location.unwrap_or(0);
        for member in members {
            let location = member
                .qualifiers
                .written(LayoutId::Location)
                .unwrap_or(next);
            member.qualifiers.resolve(LayoutId::Location, location);
            next = location.saturating_add(location_count(&self.module.types, member.ty));
        }
    }
}
