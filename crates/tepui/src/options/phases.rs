//! What the options mean to each phase.

use std::sync::Arc;

use tepui_front::preprocess;
use tepui_ir::{Api, Limit, Limits};
use tepui_link::{BindingBases, Separation, relaxed};
use tepui_opt::{PassSet, Trace};

use super::{Emit, Options, ResourceKind, Warnings};
use crate::{Lint, Source, Stage};

impl Options {
    /// An option that only the SPIR-V writer obeys.
    pub(crate) fn spirv_only_flag(&self) -> Option<&'static str> {
        let flags = [
            (self.invert_y, "`-finvert-y`"),
            (self.nan_clamp, "`-fnan-clamp`"),
            (self.source_level_debug, "`-gV`"),
            (self.reflect, "`--reflect`"),
            (self.relaxed, "`--relaxed`"),
            (!self.binding_bases.is_empty(), "a binding base"),
            (self.entry_point != "main", "`--entry-point`"),
        ];
        flags
            .into_iter()
            .find_map(|(is_set, flag)| is_set.then_some(flag))
    }

    /// Whose rules the source follows.
    pub(crate) fn api(&self) -> Api {
        match self.relaxed {
            true => Api::OpenGl,
            false => self.target_env.api(),
        }
    }

    /// Whether the rules of SPIR-V apply on top of the language's, as they always do in Vulkan.
    fn targets_spirv(&self) -> bool {
        let is_spirv = matches!(self.emit, Emit::Spirv | Emit::SpirvAssembly);
        (is_spirv && !self.relaxed) || self.api() == Api::Vulkan
    }

    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::new(self.api());
        for &(limit, value) in &self.limits {
            limits.set(limit, value);
        }
        limits
    }

    pub(crate) fn for_preprocessor(&self, source: &Source<'_>) -> preprocess::Options<'_> {
        let by_name = Stage::from_extension(source.extension());
        let by_name = source.default_stage.or(by_name).map(Into::into);
        let defaults = preprocess::Options::new(self.api(), by_name);
        preprocess::Options {
            default_version: source.default_version.unwrap_or(defaults.default_version),
            // As with glslc, the preprocessed text is what a compilation to SPIR-V would see.
            spirv: self.targets_spirv() || (self.emit == Emit::Preprocessed && !self.relaxed),
            defines: &self.defines,
            forced_version: self.forced_version,
            forced_stage: source.stage.map(Into::into),
            ..defaults
        }
    }

    pub(crate) fn for_front_end(&self) -> tepui_front::Options {
        tepui_front::Options {
            limits: self.limits(),
            requires_locations: self.targets_spirv() && !self.auto_map_locations,
            requires_bindings: self.targets_spirv() && !self.auto_bind_uniforms,
            keeps_variables: self.source_level_debug,
            // OpenGL compiles a shader without knowing which others will join it in its stage.
            is_unit: self.emit == Emit::Nothing
                && self.target_env.api() == Api::OpenGl
                && !self.relaxed,
        }
    }

    pub(crate) fn for_glsl_writer(&self) -> tepui_glsl::Options {
        tepui_glsl::Options {
            minify: self.minify,
            strip: self.strip,
        }
    }

    pub(crate) fn new_diagnostics(&self) -> tepui_source::Diagnostics {
        let ignored = match self.warnings {
            Warnings::Ignore => Lint::ALL,
            _ => &self.allowed_lints,
        };
        let mut diagnostics = tepui_source::Diagnostics::default();
        ignored.iter().for_each(|&lint| diagnostics.ignore(lint));
        diagnostics
    }

    /// Each call starts a trace of its own.
    pub(crate) fn for_optimiser(&self) -> tepui_opt::Options {
        let is_traced = self.time_passes || self.printed_passes != PassSet::NONE;
        tepui_opt::Options {
            passes: if self.optimise {
                self.passes
            } else {
                PassSet::NONE
            },
            exact: self.exact,
            unrolls_freely: self.emit.is_intel(),
            trace: is_traced.then(|| Arc::new(Trace::new(self.printed_passes, self.time_passes))),
        }
    }

    pub(crate) fn for_relaxing(&self, separation: Separation) -> relaxed::Options {
        relaxed::Options {
            separation,
            remap_depth: self.remap_depth,
            invert_y: self.invert_y,
            clip_planes: self.limits().count(Limit::MaxClipPlanes),
        }
    }

    pub(crate) fn binding_bases(&self, stage: tepui_ir::Stage) -> BindingBases {
        let base = |wanted| {
            let mut latest_first = self.binding_bases.iter().rev();
            let found = latest_first.find(|&&(kind, only, _)| {
                kind == wanted && only.is_none_or(|only| only == stage.into())
            });
            found.map_or(0, |&(_, _, base)| base)
        };
        BindingBases {
            uniform_buffer: base(ResourceKind::UniformBuffer),
            storage_buffer: base(ResourceKind::StorageBuffer),
            texture: base(ResourceKind::Texture),
            sampler: base(ResourceKind::Sampler),
            image: base(ResourceKind::Image),
        }
    }

    pub(crate) fn for_spirv(&self) -> tepui_spirv::Options {
        let version = self
            .spirv_version
            .unwrap_or(self.target_env.spirv_version());
        tepui_spirv::Options {
            version: version.0,
            strip: self.strip,
            debug: self.debug_info,
            source_level: self.source_level_debug,
            entry_point: self.entry_point.clone(),
            invert_y: self.invert_y,
            nan_clamp: self.nan_clamp,
        }
    }
}
