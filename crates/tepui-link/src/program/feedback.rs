//! What `xfb_` qualifiers capture must fit its buffer, and may not overlap.

use tepui_ir::layout::{Layout, Packing};
use tepui_ir::{AddressSpace, Api, LayoutId, Limit, Module};

use super::Linker;
use super::overlap::{Claim, check_disjoint};
use super::pipeline::error_at_main;
use crate::declared::Declared;

impl<'a> Linker<'a> {
    /// Checks the `xfb_` qualifiers of a stage.
    pub(super) fn check_feedback(&mut self, module: &'a Module) {
        if !module.modes.transform_feedback {
            return;
        }
        let outputs = Declared::all_in(module, AddressSpace::Output);
        let mut claims: Vec<Claim> = outputs
            .flat_map(|output| claims_of(output.of_one_vertex()))
            .collect();
        self.require(check_disjoint(&mut claims, |buffer, offset| {
            format!("offset {offset} of `xfb_buffer` {buffer}")
        }));
        let limits = self.options.limits;
        let most = match self.api {
            Api::OpenGl => {
                4 * u64::from(limits.count(Limit::MaxTransformFeedbackInterleavedComponents))
            }
            Api::Vulkan => u64::MAX,
        };
        let strides = &module.modes.xfb_strides;
        for &(buffer, stride) in strides.iter().filter(|one| u64::from(one.1) > most) {
            let message = format!(
                "`xfb_buffer` {buffer} has a stride of {stride} bytes, but the limit is {most}"
            );
            self.diagnostics.report(error_at_main(module, message));
        }
        for Claim {
            group,
            range,
            owner,
        } in claims
        {
            let stride = strides
                .iter()
                .find(|one| one.0 == group)
                .map(|one| u64::from(one.1));
            let has_doubles = module
                .types
                .contents(owner.ty)
                .has_scalar(|scalar| scalar.bits() == 64);
            let message = match stride {
                Some(stride) if range.end > stride => format!(
                    "{owner} ends at byte {}, past the `xfb_stride` of {stride}",
                    range.end
                ),
                Some(stride) if has_doubles && stride % 8 != 0 => {
                    format!("{owner} has doubles, so its `xfb_stride` must be a multiple of 8")
                }
                None if range.end > most => format!(
                    "{owner} ends at byte {}, but a stride is at most {most}",
                    range.end
                ),
                _ => continue,
            };
            self.diagnostics.report(owner.error(message));
        }
    }
}

/// The bytes that an output takes. Each element of an array of blocks has the next buffer.
fn claims_of(output: Declared<'_>) -> Vec<Claim<'_>> {
    /// No implementation has more buffers.
    const MAX_BUFFERS: u32 = 64;
    let first_buffer = output.layout(LayoutId::XfbBuffer).unwrap_or(0);
    let claim = |part: Declared<'_>, element: u32| {
        let size = Layout::new(Packing::Scalar)
            .extent(&part.module.types, part.ty)
            .size;
        let buffer = part.layout(LayoutId::XfbBuffer).unwrap_or(first_buffer);
        Some((
            buffer.saturating_add(element),
            part.layout(LayoutId::XfbOffset)?,
            size,
        ))
    };
    let parts: Vec<(Declared, u32)> = match output.block() {
        None => vec![(output, 0)],
        Some(_) => (0..output.element_count().min(MAX_BUFFERS))
            .flat_map(|element| output.members().map(move |member| (member, element)))
            .collect(),
    };
    let claims = parts.into_iter().filter_map(|(part, element)| {
        claim(part, element).map(|(buffer, offset, size)| Claim::new(buffer, offset, size, part))
    });
    claims.collect()
}
