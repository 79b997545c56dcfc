//! What can only be settled or checked once the whole shader has been read.

mod calls;
mod extended;
mod interface;

use tepui_ir::Stage;
use tepui_source::Span;

use super::Checker;
use super::words::TESSELLATION;
use crate::language::{Availability, Extension};

impl Checker<'_> {
    /// Reports a stage that the version does not have.
    pub(super) fn require_stage(&mut self) {
        use Extension::{ArbComputeShader, ExtGeometryShader, OesGeometryShader};
        let availability = match self.language.stage {
            Stage::Vertex | Stage::Fragment => return,
            Stage::TessControl | Stage::TessEvaluation => TESSELLATION,
            Stage::Geometry => {
                Availability::since(150, 320).or(&[ExtGeometryShader, OesGeometryShader])
            }
            Stage::Compute => Availability::since(430, 310).or(&[ArbComputeShader]),
            Stage::Task | Stage::Mesh => Availability::since(450, 320).vulkan_only(),
            _ => Availability::desktop(460).vulkan_only(),
        };
        let stage = self.language.stage.description();
        self.require(&availability, format_args!("a {stage} shader"), Span::NONE);
    }

    /// After a syntax error, what seems to be missing may only have been skipped.
    pub(super) fn finish(&mut self, is_well_formed: bool) {
        self.settle_implicit_lengths();
        self.settle_feedback();
        self.finish_interface();
        self.check_fetch_coherence();
        if !self.module.extensions.is_empty() {
            self.check_extended_layouts();
        }
        let needs_all = is_well_formed && !self.options.is_unit;
        self.follow_calls(needs_all);
        if needs_all && !self.interface.has_unknown_layout {
            self.require_stage_layout();
        }
    }

    fn require_stage_layout(&mut self) {
        let (modes, stage) = (self.module.modes.clone(), self.language.stage);
        let is_vulkan = self.language.is_vulkan();
        let mut need = |is_declared: bool, layout: &str| {
            if !is_declared {
                self.error(
                    Span::NONE,
                    format!("a {} shader needs {layout}", stage.description()),
                );
            }
        };
        let has_input = modes.input_primitive.is_some();
        let has_vertices = modes.output_vertices.is_some();
        match stage {
            Stage::TessControl => need(has_vertices, "`layout(vertices = N) out;`"),
            Stage::TessEvaluation => need(has_input, "a domain, such as `layout(triangles) in;`"),
            Stage::Geometry => {
                need(
                    has_input,
                    "an input primitive, such as `layout(triangles) in;`",
                );
                need(
                    modes.output_primitive.is_some(),
                    "an output primitive, such as `layout(points) out;`",
                );
                need(has_vertices, "`layout(max_vertices = N) out;`");
            }
            Stage::Mesh => {
                need(
                    modes.output_primitive.is_some(),
                    "an output primitive, such as `layout(triangles) out;`",
                );
                need(has_vertices, "`layout(max_vertices = N) out;`");
                need(
                    modes.output_primitives.is_some(),
                    "`layout(max_primitives = N) out;`",
                );
            }
            Stage::Compute if !is_vulkan => need(
                modes.workgroup_size.is_some(),
                "`layout(local_size_x = N) in;`",
            ),
            _ => {}
        }
    }
}
