//! Where a feature of the language exists, as a constant.

use tepui_ir::{Api, Stage, Version};

use super::{Extension, Language, version_name};

/// A version that no shader reaches.
const NEVER: u16 = u16::MAX;

/// The most extensions that a message offers.
const MAX_NAMED_EXTENSIONS: usize = 3;

bitflags::bitflags! {
    /// A set of stages. In a constant, join them with `union`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Stages: u16 {
        const VERTEX = 1 << Stage::Vertex as u16;
        const TESS_CONTROL = 1 << Stage::TessControl as u16;
        const TESS_EVALUATION = 1 << Stage::TessEvaluation as u16;
        const GEOMETRY = 1 << Stage::Geometry as u16;
        const FRAGMENT = 1 << Stage::Fragment as u16;
        const COMPUTE = 1 << Stage::Compute as u16;
        const TASK = 1 << Stage::Task as u16;
        const MESH = 1 << Stage::Mesh as u16;
        const RAY_GENERATION = 1 << Stage::RayGeneration as u16;
        const INTERSECTION = 1 << Stage::Intersection as u16;
        const ANY_HIT = 1 << Stage::AnyHit as u16;
        const CLOSEST_HIT = 1 << Stage::ClosestHit as u16;
        const MISS = 1 << Stage::Miss as u16;
        const CALLABLE = 1 << Stage::Callable as u16;
        /// Those with workgroups, under `GL_KHR_compute_shader_derivatives`.
        const DERIVATIVE_GROUPS = 1 << 15;
        const DERIVATIVES = Self::FRAGMENT.bits() | Self::DERIVATIVE_GROUPS.bits();
        const WORKGROUPS = Self::COMPUTE.bits() | Self::TASK.bits() | Self::MESH.bits();
        /// The stages that may start a ray.
        const TRACING = Self::RAY_GENERATION.bits() | Self::CLOSEST_HIT.bits() | Self::MISS.bits();
        const HIT = Self::ANY_HIT.bits() | Self::CLOSEST_HIT.bits();
        const TESSELLATION = Self::TESS_CONTROL.bits() | Self::TESS_EVALUATION.bits();
        /// The stages before the rasteriser.
        const VERTEX_PROCESSING =
            Self::VERTEX.bits() | Self::TESSELLATION.bits() | Self::GEOMETRY.bits();
        const GRAPHICS = Self::VERTEX_PROCESSING.bits() | Self::FRAGMENT.bits();
    }
}

impl Stages {
    pub const fn of(stage: Stage) -> Stages {
        Stages::from_bits_retain(1 << stage as u16)
    }

    pub const fn has(self, stage: Stage) -> bool {
        self.contains(Stages::of(stage))
    }
}

/// The versions, extensions, stages and API in which a feature exists.
///
/// ```
/// use tepui_front::language::{Availability, Extension, Stages};
///
/// const FINE_DERIVATIVES: Availability = Availability::desktop(450)
///     .or(&[Extension::ArbDerivativeControl])
///     .in_stages(Stages::FRAGMENT);
/// const FRAG_COLOR: Availability = Availability::ALWAYS.removed(420, 300).opengl_only();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Availability {
    desktop: u16,
    es: u16,
    removed_from_core: u16,
    removed_from_es: u16,
    stages: Stages,
    api: Option<Api>,
    extensions: &'static [Extension],
}

impl Availability {
    pub const ALWAYS: Availability = Availability::since(110, 100);

    /// From these versions of desktop GLSL and of GLSL ES on.
    pub const fn since(desktop: u16, es: u16) -> Availability {
        Availability {
            desktop,
            es,
            removed_from_core: NEVER,
            removed_from_es: NEVER,
            stages: Stages::all(),
            api: None,
            extensions: &[],
        }
    }

    /// From this desktop version on, and in no version of GLSL ES.
    pub const fn desktop(version: u16) -> Availability {
        Availability::since(version, NEVER)
    }

    /// From this version of GLSL ES on, and in no desktop version.
    pub const fn es(version: u16) -> Availability {
        Availability::since(NEVER, version)
    }

    /// In no version, but with any of these extensions.
    pub const fn extension(extensions: &'static [Extension]) -> Availability {
        Availability::since(NEVER, NEVER).or(extensions)
    }

    /// Also in earlier versions, with any of these extensions.
    pub const fn or(self, extensions: &'static [Extension]) -> Availability {
        Availability { extensions, ..self }
    }

    /// Gone from this desktop version on, but for the compatibility profile.
    pub const fn removed_from_core(mut self, version: u16) -> Availability {
        self.removed_from_core = version;
        self
    }

    /// Gone from this version of GLSL ES on.
    pub const fn removed_from_es(mut self, version: u16) -> Availability {
        self.removed_from_es = version;
        self
    }

    /// Gone from both. Extensions do not bring back what was removed.
    pub const fn removed(self, core: u16, es: u16) -> Availability {
        self.removed_from_core(core).removed_from_es(es)
    }

    pub const fn in_stages(self, stages: Stages) -> Availability {
        Availability { stages, ..self }
    }

    pub const fn vulkan_only(mut self) -> Availability {
        self.api = Some(Api::Vulkan);
        self
    }

    pub const fn opengl_only(mut self) -> Availability {
        self.api = Some(Api::OpenGl);
        self
    }

    pub const fn extensions(&self) -> &'static [Extension] {
        self.extensions
    }

    pub const fn stages(&self) -> Stages {
        self.stages
    }

    /// Whether `version` is late enough to need no extension.
    pub const fn is_core_in(&self, version: Version) -> bool {
        version.at_least(self.desktop, self.es)
    }

    /// Whether a version and an API have the feature, whatever the stage and the extensions.
    pub fn is_met_by(&self, version: Version, api: Api) -> bool {
        self.is_core_in(version) && self.fits_api(api)
    }

    pub const fn is_removed_in(&self, language: &Language) -> bool {
        language.at_least(self.removed_from_core, self.removed_from_es)
            && !language.is_compatibility()
    }

    pub(crate) fn fits_stage_and_api(&self, language: &Language) -> bool {
        self.fits_stage(language) && self.fits_api(language.api)
    }

    fn fits_stage(&self, language: &Language) -> bool {
        self.stages.has(language.stage)
            || (self.stages.contains(Stages::DERIVATIVE_GROUPS)
                && language.stage.has_workgroups()
                && language.has(Extension::KhrComputeShaderDerivatives))
    }

    fn fits_api(&self, api: Api) -> bool {
        self.api.is_none_or(|only| only == api)
    }

    /// Why `language` does not allow the feature, as the rest of a sentence that starts with its
    /// name: "needs GLSL 4.00 or GL_ARB_gpu_shader5".
    #[cold]
    pub fn why_not(&self, language: &Language) -> String {
        let es = language.is_es();
        if !self.fits_api(language.api) {
            return match language.api {
                Api::Vulkan => "is not available in Vulkan".into(),
                Api::OpenGl => "is only available in Vulkan".into(),
            };
        }
        if !self.fits_stage(language) {
            let stage = language.stage.description();
            return format!("is not available in a {stage} shader");
        }
        if self.is_removed_in(language) {
            return if es {
                format!("was removed in {}", version_name(self.removed_from_es, es))
            } else {
                let version = version_name(self.removed_from_core, es);
                format!("needs the compatibility profile since {version}")
            };
        }
        let first = if es { self.es } else { self.desktop };
        let version = (first != NEVER).then(|| version_name(first, es));
        let extensions = (self.extensions.iter())
            .filter(|one| one.offered().is_met_by(language.version, language.api))
            .take(MAX_NAMED_EXTENSIONS)
            .map(|one| one.name().to_owned());
        let ways: Vec<String> = version.into_iter().chain(extensions).collect();
        if ways.is_empty() {
            let version = version_name(language.version.number, es);
            return format!("is not available in {version}");
        }
        format!("needs {}", ways.join(" or "))
    }
}

#[cfg(test)]
mod tests {
    use tepui_ir::Profile;

    use super::*;
    use crate::language::Behaviour;

    fn language(number: u16, profile: Profile) -> Language {
        Language::new(Version { number, profile }, Stage::Vertex, Api::OpenGl)
    }

    #[test]
    fn an_extension_stands_in_for_a_version() {
        const FMA: Availability =
            Availability::since(400, 320).or(&[Extension::ArbGpuShader5, Extension::ExtGpuShader5]);
        let mut es = language(310, Profile::Es);
        assert!(!es.allows(&FMA));
        assert_eq!(FMA.why_not(&es), "needs GLSL ES 3.20 or GL_EXT_gpu_shader5");
        es.set_extension(Some(Extension::AndroidExtensionPackEs31a), Behaviour::Warn);
        assert!(es.allows(&FMA));
        assert_eq!(es.warned_extension(&FMA), Some(Extension::ExtGpuShader5));
        es.set_extension(None, Behaviour::Disable);
        assert!(!es.allows(&FMA));
    }

    #[test]
    fn the_compatibility_profile_keeps_what_core_removed() {
        const OLD: Availability = Availability::ALWAYS.removed(140, 300);
        assert!(language(450, Profile::Compatibility).allows(&OLD));
        assert!(!language(450, Profile::Core).allows(&OLD));
        assert!(language(100, Profile::Es).allows(&OLD));
        assert!(!language(300, Profile::Es).allows(&OLD));
    }
}
