//! What the caller chooses.

mod phases;

use tepui_front::preprocess::parse_version;
use tepui_ir::{Limit, Version};
use tepui_opt::{Pass, PassSet};

use crate::{Device, Lint, OptionError, SpirvVersion, Stage, TargetEnv};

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
}

fn pass_named(name: &str) -> Result<Pass, OptionError> {
    Pass::from_name(name).ok_or_else(|| {
        let passes: Vec<_> = Pass::ALL.iter().map(|pass| pass.name()).collect();
        let message = format!("`{name}` is none of the passes {}", passes.join(", "));
        OptionError::Invalid(message)
    })
}
