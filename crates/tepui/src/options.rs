//! What the caller chooses, and what that means to each phase.

use std::sync::Arc;

use tepui_front::preprocess::{self, parse_version};
use tepui_ir::{Api, Limit, Limits, Version};
use tepui_link::{BindingBases, Separation, relaxed};
use tepui_opt::{Pass, PassSet, Trace};

use crate::{Device, Lint, OptionError, Source, SpirvVersion, Stage, TargetEnv};

/// What a compilation makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// A SPIR-V module.
    #[default]
    Spirv,
    /// The same module, as text for `spirv-as`.
    SpirvAssembly,
    /// GLSL of the source's version.
    Glsl,
    /// Gallium's TGSI as text, with a side-car that tells a driver what to put in which register.
    Tgsi,
    /// The compiler's own intermediate representation, as text. Its form may change.
    Ir,
    /// The source after preprocessing.
    Preprocessed,
    /// Only diagnostics.
    Nothing,
    /// Machine code for [`Options::device`], each kernel with the state that a driver must program.
    Intel,
    /// The same kernels as listings, with the source lines beside the instructions.
    IntelAssembly,
}

impl Emit {
    pub(crate) fn is_intel(self) -> bool {
        matches!(self, Emit::Intel | Emit::IntelAssembly)
    }
}

/// What becomes of warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warnings {
    /// They are reported.
    #[default]
    Report,
    /// They are dropped.
    Ignore,
    /// They are errors.
    Deny,
}

/// The kinds of resource that have a binding base each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResourceKind {
    /// A `uniform` block.
    UniformBuffer,
    /// A `buffer` block.
    StorageBuffer,
    /// A separate texture, or a subpass input. As with glslc, no base moves a `sampler2D`.
    Texture,
    /// A sampler without a texture.
    Sampler,
    /// A storage image.
    Image,
}

/// The settings of a compilation. The default is optimised SPIR-V for Vulkan 1.0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What to make.
    pub emit: Emit,
    /// Where the shader will run.
    pub target_env: TargetEnv,
    /// Overrides the version of SPIR-V that `target_env` implies.
    pub spirv_version: Option<SpirvVersion>,
    /// Runs the optimiser.
    pub optimise: bool,
    /// Treats every float operation as `precise`.
    pub exact: bool,
    /// Drops names, and the inputs and resources that the source never mentions.
    pub strip: bool,
    /// Writes GLSL in the fewest bytes.
    pub minify: bool,
    /// Keeps the source text, and the line of each instruction.
    pub debug_info: bool,
    /// Describes functions, scopes, lines and variables, for a debugger such as RenderDoc. It shows
    /// the most without `optimise`, and the text comes with `debug_info`.
    pub source_level_debug: bool,
    /// Also gives the interface of the SPIR-V, as a [`Reflection`](crate::reflect::Reflection).
    pub reflect: bool,
    /// What becomes of warnings.
    pub warnings: Warnings,
    /// The name by which the application finds `main`.
    pub entry_point: String,
    /// Gives a location to each input and output that has none.
    pub auto_map_locations: bool,
    /// Gives a binding to each resource that has none.
    pub auto_bind_uniforms: bool,
    /// Takes OpenGL's GLSL of any version, and makes Vulkan's SPIR-V of it: loose uniforms go into
    /// one block, old built-ins become variables, and locations and bindings are assigned.
    pub relaxed: bool,
    /// With `relaxed`: maps `gl_Position.z` from OpenGL's range, -w to w, to Vulkan's, 0 to w.
    pub remap_depth: bool,
    /// Negates `gl_Position.y`.
    pub invert_y: bool,
    /// Makes `min`, `max` and `clamp` prefer a number to a NaN.
    pub nan_clamp: bool,
    /// When linking: other stages may come before and after those of the program.
    pub separable: bool,
    /// When linking: the outputs that the application captures by transform feedback.
    pub xfb_varyings: Vec<String>,
    /// The GPU that Intel kernels are for.
    pub device: Device,
    /// Adds the time of each step to the `trace` of the outcome.
    pub time_passes: bool,
    printed_passes: PassSet,
    allowed_lints: Vec<Lint>,
    /// For the project's tests: runs `move-to-vertex` as for Intel code, whatever is made.
    #[doc(hidden)]
    pub may_move_uniforms: bool,
    limits: Vec<(Limit, i32)>,
    defines: Vec<(String, String)>,
    forced_version: Option<Version>,
    passes: PassSet,
    binding_bases: Vec<(ResourceKind, Option<Stage>, u32)>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            emit: Emit::default(),
            target_env: TargetEnv::default(),
            spirv_version: None,
            optimise: true,
            exact: false,
            strip: false,
            minify: false,
            debug_info: false,
            source_level_debug: false,
            reflect: false,
            warnings: Warnings::default(),
            entry_point: "main".to_owned(),
            auto_map_locations: false,
            auto_bind_uniforms: false,
            relaxed: false,
            remap_depth: false,
            invert_y: false,
            nan_clamp: false,
            separable: false,
            xfb_varyings: Vec::new(),
            time_passes: false,
            printed_passes: PassSet::NONE,
            allowed_lints: Vec::new(),
            may_move_uniforms: false,
            device: Device::default(),
            limits: Vec::new(),
            defines: Vec::new(),
            forced_version: None,
            passes: PassSet::ALL,
            binding_bases: Vec::new(),
        }
    }
}

impl Options {
    /// Defines a macro. The name may have parameters, as in `F(x)`. The last of a name wins.
    pub fn define(&mut self, name: impl Into<String>, body: impl Into<String>) {
        self.defines.push((name.into(), body.into()));
    }

    /// Overrides `#version` with a version such as `450`, `460core` or `310es`.
    pub fn force_version(&mut self, version: &str) -> Result<(), OptionError> {
        let digits = version.bytes().take_while(u8::is_ascii_digit).count();
        let (number, profile) = version.split_at(if digits > 0 { digits } else { version.len() });
        let version = parse_version(number, profile.trim()).map_err(OptionError::Invalid)?;
        self.forced_version = Some(version);
        Ok(())
    }

    /// Switches off one pass of the optimiser, such as `cse`.
    pub fn disable_pass(&mut self, name: &str) -> Result<(), OptionError> {
        self.passes = self.passes.without(pass_named(name)?);
        Ok(())
    }

    /// Adds the code after each run of a pass, or after `all`, to the `trace` of the outcome.
    pub fn print_after(&mut self, name: &str) -> Result<(), OptionError> {
        self.printed_passes = match name {
            "all" => PassSet::ALL,
            _ => self.printed_passes.with(pass_named(name)?),
        };
        Ok(())
    }

    /// Switches one warning on or off.
    pub fn set_lint(&mut self, lint: Lint, is_on: bool) {
        self.allowed_lints.retain(|&allowed| allowed != lint);
        self.allowed_lints.extend((!is_on).then_some(lint));
    }

    /// Sets the limit that a `gl_Max` constant tells, by a name such as `MaxDrawBuffers`.
    pub fn set_limit(&mut self, name: &str, value: i32) -> Result<(), OptionError> {
        let invalid = || OptionError::Invalid(format!("`{name}` is not the name of a limit"));
        self.limits
            .push((Limit::from_name(name).ok_or_else(invalid)?, value));
        Ok(())
    }

    /// The name of each limit, and its value with these options.
    pub fn limit_values(&self) -> impl Iterator<Item = (&'static str, i32)> + use<> {
        let limits = self.limits();
        Limit::ALL
            .iter()
            .map(move |&limit| (limit.name(), limits.get(limit)))
    }

    /// Adds `base` to the bindings of one kind of resource, in one stage or in all.
    pub fn set_binding_base(&mut self, kind: ResourceKind, stage: Option<Stage>, base: u32) {
        self.binding_bases.push((kind, stage, base));
    }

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
    fn api(&self) -> Api {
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

fn pass_named(name: &str) -> Result<Pass, OptionError> {
    let Some(pass) = Pass::from_name(name) else {
        if name == "combine-constants" {
            return Err(OptionError::Unsupported(format!("the pass `{name}`")));
        }
        let passes: Vec<_> = Pass::ALL.iter().map(|pass| pass.name()).collect();
        let message = format!("`{name}` is none of the passes {}", passes.join(", "));
        return Err(OptionError::Invalid(message));
    };
    Ok(pass)
}
