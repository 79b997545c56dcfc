//! The directives, and the layouts that describe the whole stage.

use tepui_ir::{ConstData, Global, LayoutId, ModeFlags, Profile, Stage};

use super::Printer;
use super::qualifiers::Layout;

/// The modes that are attributes of `main`.
const OF_MAIN: ModeFlags =
    ModeFlags::SUBGROUP_UNIFORM_CONTROL_FLOW.union(ModeFlags::MAXIMALLY_RECONVERGES);

impl Printer<'_> {
    pub(super) fn header(&mut self) {
        self.directives();
        self.default_precisions();
        self.text.paragraph();
        self.stage_modes();
        self.feedback_buffers();
        self.text.paragraph();
    }

    fn directives(&mut self) {
        let module = self.module;
        let profile = match module.version.profile {
            Profile::Es if module.version.number >= 300 => " es",
            Profile::Compatibility if module.version.number >= 150 => " compatibility",
            _ => "",
        };
        self.text
            .directive(&format!("#version {}{profile}", module.version.number));
        let behaviour = if self.dialect.minify {
            ":enable"
        } else {
            " : enable"
        };
        for name in module
            .extensions
            .iter()
            .map(|&name| module.names.text(name))
        {
            // These serve only the preprocessor, and not all drivers know them.
            if !name.starts_with("GL_GOOGLE_") && name != "GL_ARB_shading_language_include" {
                self.text
                    .directive(&format!("#extension {name}{behaviour}"));
            }
        }
        if module.modes.all_invariant {
            self.text.directive("#pragma STDGL invariant(all)");
        }
        if module.modes.flags.contains(ModeFlags::VULKAN_MEMORY_MODEL) {
            self.text.directive("#pragma use_vulkan_memory_model");
        }
    }

    fn stage_modes(&mut self) {
        let module = self.module;
        self.stage_layout(self.input_layout(), "in");
        self.stage_layout(self.output_layout(), "out");
        if module.modes.flags.contains(ModeFlags::PRIMITIVE_CULLING) {
            self.text.token("layout(primitive_culling)");
            self.text.end_statement();
        }
        // A prototype can carry them.
        for attribute in (module.modes.flags & OF_MAIN).names() {
            self.text.token(&format!("void main() [[{attribute}]]"));
            self.text.end_statement();
        }
    }

    fn feedback_buffers(&mut self) {
        let module = self.module;
        for &(buffer, stride) in &module.modes.xfb_strides {
            let mut layout = Layout::default();
            layout.value("xfb_buffer", Some(buffer));
            layout.value("xfb_stride", Some(stride));
            self.stage_layout(layout, "out");
        }
        // Each of those statements has made its buffer the default. And any `xfb_` qualifier, even
        // one that captures nothing, overrides what the application asks for.
        let strides = &module.modes.xfb_strides;
        let is_captured = |global: &Global| global.qualifiers.get(LayoutId::XfbOffset).is_some();
        let is_unstated =
            module.modes.transform_feedback && !module.globals.iter().any(is_captured);
        if strides.last().map_or(is_unstated, |last| last.0 != 0) {
            let mut layout = Layout::default();
            layout.value("xfb_buffer", Some(0));
            self.stage_layout(layout, "out");
        }
    }

    pub(super) fn stage_layout(&mut self, layout: Layout, storage: &str) {
        if let Some(layout) = layout.spelled(self.dialect.minify) {
            self.text.word(&layout);
            self.text.token(storage);
            self.text.end_statement();
        }
    }

    fn input_layout(&self) -> Layout {
        let (module, modes) = (self.module, &self.module.modes);
        let mut layout = Layout::default();
        for (size, axis) in modes
            .workgroup_size
            .into_iter()
            .flatten()
            .zip(["x", "y", "z"])
        {
            let (id, size) = match module.constants.data(size) {
                ConstData::Specialisation(id) => {
                    let constant = &module.spec_constants[id.index()];
                    (Some(constant.id), constant.default)
                }
                _ => (None, size),
            };
            let size = module.constants.as_integer(size).map(|size| size as u32);
            layout.value(
                &format!("local_size_{axis}"),
                size.filter(|&size| size != 1 || axis == "x"),
            );
            layout.value(&format!("local_size_{axis}_id"), id);
        }
        layout.word(modes.input_primitive.map(|primitive| primitive.name()));
        layout.value("invocations", modes.invocations);
        layout.word(modes.spacing.map(|spacing| spacing.name()));
        layout.word(modes.winding.map(|winding| winding.name()));
        layout.word(modes.point_mode.then_some("point_mode"));
        layout.word(modes.early_fragment_tests.then_some("early_fragment_tests"));
        let elsewhere = OF_MAIN | ModeFlags::PRIMITIVE_CULLING | ModeFlags::VULKAN_MEMORY_MODEL;
        for name in (modes.flags - elsewhere).names() {
            let suffix = if name.starts_with("derivative_group") {
                "KHR"
            } else {
                ""
            };
            layout.word(Some(&(name + suffix)));
        }
        layout
    }

    fn output_layout(&self) -> Layout {
        let modes = &self.module.modes;
        let mut layout = Layout::default();
        layout.word(modes.output_primitive.map(|primitive| primitive.name()));
        let count = if matches!(self.module.stage, Stage::Geometry | Stage::Mesh) {
            "max_vertices"
        } else {
            "vertices"
        };
        layout.value(count, modes.output_vertices);
        layout.value("max_primitives", modes.output_primitives);
        for equation in &modes.blend_support {
            layout.word(Some(&format!("blend_support_{equation}")));
        }
        layout
    }
}
