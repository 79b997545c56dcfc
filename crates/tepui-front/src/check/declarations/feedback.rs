//! Transform feedback and vertex streams.

use std::collections::BTreeMap;

use tepui_ir::layout::{Extent, Layout, Packing, align_up};
use tepui_ir::{AddressSpace, GlobalId, LayoutId, Limit, Member, Qualifiers, Type};
use tepui_source::Span;

use crate::check::Checker;

/// A variable or a member of a block that is written to a buffer.
struct Capture {
    global: GlobalId,
    member: Option<usize>,
    offset: u64,
    extent: Extent,
    span: Span,
}

impl Checker<'_> {
    /// Gives an output or an output block the default buffer and stream, and checks what it states.
    pub(super) fn resolve_feedback(&mut self, qualifiers: &mut Qualifiers, ty: Type, span: Span) {
        self.check_feedback_limits(qualifiers, span);
        if let (None, Some(stream)) = (qualifiers.get(LayoutId::Stream), self.interface.stream) {
            qualifiers.resolve(LayoutId::Stream, stream);
        }
        let buffer = qualifiers
            .get(LayoutId::XfbBuffer)
            .unwrap_or(self.interface.xfb_buffer);
        if let Some(stride) = qualifiers.get(LayoutId::XfbStride) {
            self.set_feedback_stride(buffer, stride, self.feedback_extent(ty).alignment, span);
        }
        if let Some(offset) = qualifiers.get(LayoutId::XfbOffset) {
            qualifiers.resolve(LayoutId::XfbBuffer, buffer);
            self.require_lengths(ty, span);
            let alignment = self.feedback_extent(ty).alignment;
            if !u64::from(offset).is_multiple_of(alignment) {
                self.error(
                    span,
                    format!("the `xfb_offset` of this must be a multiple of {alignment}"),
                );
            }
        }
    }

    pub(super) fn check_feedback_limits(&mut self, qualifiers: &Qualifiers, span: Span) {
        use LayoutId::{Stream, XfbBuffer, XfbOffset, XfbStride};
        let is_stated = |id| qualifiers.get(id).is_some();
        self.module.modes.transform_feedback |=
            [XfbBuffer, XfbOffset, XfbStride].into_iter().any(is_stated);
        for (id, limit) in [
            (XfbBuffer, Limit::MaxTransformFeedbackBuffers),
            (Stream, Limit::MaxVertexStreams),
        ] {
            if qualifiers
                .get(id)
                .is_some_and(|value| value >= self.limit(limit))
            {
                self.error(
                    span,
                    format!("`{}` must be below {}", id.name(), self.limit(limit)),
                );
            }
        }
    }

    pub(super) fn set_feedback_stride(
        &mut self,
        buffer: u32,
        stride: u32,
        alignment: u64,
        span: Span,
    ) {
        let limit = self
            .limit(Limit::MaxTransformFeedbackInterleavedComponents)
            .saturating_mul(4);
        let strides = &mut self.module.modes.xfb_strides;
        match strides.iter().find(|entry| entry.0 == buffer) {
            Some(&(_, earlier)) if earlier != stride => {
                self.error(
                    span,
                    format!("the `xfb_stride` of buffer {buffer} is already {earlier}"),
                );
            }
            Some(_) => {}
            None => strides.push((buffer, stride)),
        }
        if !u64::from(stride).is_multiple_of(alignment) {
            self.error(
                span,
                format!("this `xfb_stride` must be a multiple of {alignment}"),
            );
        } else if stride > limit {
            self.error(span, format!("`xfb_stride` can be at most {limit}"));
        }
    }

    /// Members take their block's buffer and stream, and follow its `xfb_offset`.
    pub(super) fn resolve_member_feedback(
        &mut self,
        block: &mut Qualifiers,
        members: &mut [Member],
        span: Span,
    ) {
        let mut next = block.get(LayoutId::XfbOffset).map(u64::from);
        let widest = members
            .iter()
            .map(|member| self.module.types.innermost(member.ty));
        let widest = widest.max_by_key(|&ty| self.feedback_extent(ty).alignment);
        self.resolve_feedback(block, widest.unwrap_or(Type::F32), span);
        let buffer = block
            .get(LayoutId::XfbBuffer)
            .unwrap_or(self.interface.xfb_buffer);
        let stream = block.get(LayoutId::Stream);
        for member in members {
            let qualifiers = &mut member.qualifiers;
            for (id, inherited) in [
                (LayoutId::XfbBuffer, buffer),
                (LayoutId::Stream, stream.unwrap_or(0)),
            ] {
                if qualifiers.get(id).is_some_and(|own| own != inherited) {
                    self.error(
                        member.span,
                        format!(
                            "the `{}` of a member must be its block's, {inherited}",
                            id.name()
                        ),
                    );
                }
            }
            if let Some(stream) = stream {
                qualifiers.resolve(LayoutId::Stream, stream);
            }
            if let Some(free) = &mut next {
                let extent = self.feedback_extent(member.ty);
                let offset = (qualifiers.get(LayoutId::XfbOffset))
                    .map_or(align_up(*free, extent.alignment), u64::from);
                qualifiers.resolve(LayoutId::XfbOffset, offset.try_into().unwrap_or(0));
                *free = offset.saturating_add(extent.size);
            }
            if qualifiers
                .get(LayoutId::XfbOffset)
                .or(qualifiers.get(LayoutId::XfbStride))
                .is_some()
            {
                qualifiers.resolve(LayoutId::XfbBuffer, buffer);
            }
            self.resolve_feedback(qualifiers, member.ty, member.span);
        }
    }

    fn feedback_extent(&self, ty: Type) -> Extent {
        let Extent { size, alignment } =
            Layout::new(Packing::Scalar).extent(&self.module.types, ty);
        Extent {
            size: align_up(size, alignment),
            alignment,
        }
    }

    /// Gives each captured output the stride of its buffer, and checks that they all fit.
    pub(in crate::check) fn settle_feedback(&mut self) {
        if !self.module.modes.transform_feedback {
            return;
        }
        for (buffer, mut captures) in self.captures() {
            captures.sort_by_key(|capture| capture.offset);
            let declared = self
                .module
                .modes
                .xfb_strides
                .iter()
                .find(|entry| entry.0 == buffer);
            let declared = declared.map(|entry| u64::from(entry.1));
            let (mut end, mut alignment) = (0, 1);
            for capture in &captures {
                if capture.offset < end {
                    self.error(
                        capture.span,
                        "this overlaps another output in its transform feedback buffer",
                    );
                }
                end = end.max(capture.offset.saturating_add(capture.extent.size));
                alignment = alignment.max(capture.extent.alignment);
                if let Some(stride) = declared.filter(|&stride| end > stride) {
                    self.error(
                        capture.span,
                        format!("this reaches past the `xfb_stride` of its buffer, {stride}"),
                    );
                }
            }
            let stride = declared
                .unwrap_or(align_up(end, alignment))
                .try_into()
                .unwrap_or(u32::MAX);
            for Capture { global, member, .. } in captures {
                let block = self.module.types.innermost(self.module.global(global).ty);
                let own =
                    member.and_then(|index| self.module.types.member_qualifiers_mut(block, index));
                own.into_iter()
                    .for_each(|own| own.resolve(LayoutId::XfbStride, stride));
                let whole = &mut self.module.global_mut(global).qualifiers;
                whole.resolve(LayoutId::XfbStride, stride);
                whole.resolve(LayoutId::XfbBuffer, buffer);
            }
        }
    }

    /// By buffer.
    fn captures(&self) -> BTreeMap<u32, Vec<Capture>> {
        let mut buffers = BTreeMap::<u32, Vec<Capture>>::new();
        for id in self
            .module
            .global_ids()
            .filter(|&id| self.module.global(id).space == AddressSpace::Output)
        {
            for part in self.interface_parts(id) {
                if let Some(offset) = part.qualifiers.get(LayoutId::XfbOffset) {
                    let buffer = part.qualifiers.get(LayoutId::XfbBuffer).unwrap_or(0);
                    buffers.entry(buffer).or_default().push(Capture {
                        global: id,
                        member: part.member,
                        offset: offset.into(),
                        extent: self.feedback_extent(part.ty),
                        span: part.span,
                    });
                }
            }
        }
        buffers
    }
}
