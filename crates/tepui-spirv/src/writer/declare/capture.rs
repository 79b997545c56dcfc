//! The decorations for transform feedback and vertex streams.

use spirv::{Capability, Decoration};
use tepui_ir::layout::{Layout, Packing, align_up};
use tepui_ir::{AddressSpace, Global, LayoutId, Qualifiers, Type};

use crate::writer::section::Target;
use crate::writer::{Id, Writer};

impl Writer<'_> {
    pub(super) fn decorate_capture(
        &mut self,
        target: Target,
        global: &Global,
        qualifiers: &Qualifiers,
    ) {
        if global.space == AddressSpace::Output {
            self.decorate_value(target, Decoration::Offset, qualifiers, LayoutId::XfbOffset);
        }
    }

    pub(super) fn decorate_stream_and_buffer(&mut self, variable: Id, global: &Global) {
        if let Some(stream @ 1..) = global.qualifiers.get(LayoutId::Stream) {
            self.require(Capability::GeometryStreams);
            self.decorations
                .decorate(variable, Decoration::Stream, &[stream]);
        }
        if self.module.modes.transform_feedback && self.captured_end(global).is_some() {
            let buffer = xfb_buffer(global);
            let stride = self.xfb_stride(buffer);
            self.decorations
                .decorate(variable, Decoration::XfbBuffer, &[buffer]);
            self.decorations
                .decorate(variable, Decoration::XfbStride, &[stride]);
        }
    }

    /// The declared stride, or else the least that holds what is captured.
    fn xfb_stride(&self, buffer: u32) -> u32 {
        let mut declared = self.module.modes.xfb_strides.iter();
        if let Some(&(_, stride)) = declared.find(|entry| entry.0 == buffer) {
            return stride;
        }
        let (mut end, mut alignment) = (0, 1);
        for global in self
            .module
            .globals
            .iter()
            .filter(|g| xfb_buffer(g) == buffer)
        {
            if let Some(captured) = self.captured_end(global) {
                (end, alignment) = (end.max(captured.0), alignment.max(captured.1));
            }
        }
        align_up(end, alignment) as u32
    }

    /// Where the captured parts of an output end in their buffer, and their alignment.
    fn captured_end(&self, global: &Global) -> Option<(u64, u64)> {
        let types = &self.module.types;
        let end_of = |ty: Type, qualifiers: &Qualifiers| {
            let offset = u64::from(qualifiers.get(LayoutId::XfbOffset)?);
            let extent = Layout::new(Packing::Scalar).extent(types, ty);
            Some((offset.saturating_add(extent.size), extent.alignment))
        };
        match types.as_struct(types.innermost(global.ty)) {
            _ if global.space != AddressSpace::Output => None,
            Some(block) if block.is_block => {
                let ends = block
                    .members
                    .iter()
                    .filter_map(|m| end_of(m.ty, &m.qualifiers));
                ends.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
            }
            _ => end_of(global.ty, &global.qualifiers),
        }
    }
}

fn xfb_buffer(global: &Global) -> u32 {
    global.qualifiers.get(LayoutId::XfbBuffer).unwrap_or(0)
}
