//! Which GLSL a shader is written in, and what that makes available.
//!
//! Keywords, qualifiers and built-ins each carry an [`Availability`] in their table, and the
//! [`Language`] at the point of use says whether it is met.

mod availability;
mod extension;
pub mod sized;

pub use availability::{Availability, Stages};
pub use extension::{Extension, ExtensionSet};
use tepui_ir::{Api, Profile, Stage, Version};
use tepui_source::{Diagnostics, Span};

/// What `#extension NAME : BEHAVIOUR` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    Require,
    Enable,
    /// Enabled, with a warning at each use.
    Warn,
    Disable,
}

/// The rules in force at one point of a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language {
    pub version: Version,
    pub stage: Stage,
    pub api: Api,
    enabled: ExtensionSet,
    /// Those of `enabled` whose use is warned of.
    warned: ExtensionSet,
}

impl Language {
    /// The rules at the top of a shader.
    pub fn new(version: Version, stage: Stage, api: Api) -> Language {
        let mut enabled = ExtensionSet::default();
        // Its specification has it on without a directive.
        enabled.set(Extension::ArbTextureRectangle, !version.is_es());
        Language {
            version,
            stage,
            api,
            enabled,
            warned: ExtensionSet::default(),
        }
    }

    pub const fn is_es(&self) -> bool {
        self.version.is_es()
    }

    pub const fn is_vulkan(&self) -> bool {
        matches!(self.api, Api::Vulkan)
    }

    /// Whether what the core profile removed is still there.
    pub const fn is_compatibility(&self) -> bool {
        matches!(self.version.profile, Profile::Compatibility)
            || self.has(Extension::ArbCompatibility)
    }

    /// Whether this is at least desktop GLSL `desktop`, or at least GLSL ES `es`.
    pub const fn at_least(&self, desktop: u16, es: u16) -> bool {
        self.version.at_least(desktop, es)
    }

    pub const fn has(&self, extension: Extension) -> bool {
        self.enabled.contains(extension)
    }

    pub const fn extensions(&self) -> ExtensionSet {
        self.enabled
    }

    /// Obeys an `#extension`, where `None` stands for `all`.
    pub fn set_extension(&mut self, extension: Option<Extension>, behaviour: Behaviour) {
        let Some(extension) = extension else {
            for &extension in Extension::ALL {
                if extension.offered().is_met_by(self.version, self.api) {
                    self.set_extension(Some(extension), behaviour);
                }
            }
            return;
        };
        self.enabled.set(extension, behaviour != Behaviour::Disable);
        self.warned.set(extension, behaviour == Behaviour::Warn);
        for &implied in extension.implied() {
            self.set_extension(Some(implied), behaviour);
        }
    }

    /// Whether a feature may be used here.
    #[inline]
    pub fn allows(&self, feature: &Availability) -> bool {
        feature.fits_stage_and_api(self)
            && !feature.is_removed_in(self)
            && (feature.is_core_in(self.version)
                || feature.extensions().iter().any(|&one| self.has(one)))
    }

    /// Like [`allows`](Self::allows), but reports why not, and warns of an extension set to `warn`.
    /// `what` starts the message: "\`double\`", or "an array of arrays".
    #[inline]
    pub fn require(
        &self,
        feature: &Availability,
        what: impl std::fmt::Display,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) -> bool {
        if !self.allows(feature) {
            diagnostics.error(span, format!("{what} {}", feature.why_not(self)));
            return false;
        }
        if let Some(extension) = self.warned_extension(feature) {
            diagnostics.warning(span, format!("{what} uses {}", extension.name()));
        }
        true
    }

    /// The extension to warn of, where only extensions set to `warn` give an allowed feature.
    pub fn warned_extension(&self, feature: &Availability) -> Option<Extension> {
        if feature.is_core_in(self.version) {
            return None;
        }
        let mut giving = feature.extensions().iter().filter(|&&one| self.has(one));
        let first = *giving.clone().next()?;
        giving
            .all(|&one| self.warned.contains(one))
            .then_some(first)
    }
}

/// A version as a sentence names it: `GLSL 4.50`, `GLSL ES 3.00`.
pub fn version_name(number: u16, es: bool) -> String {
    let family = if es { "GLSL ES" } else { "GLSL" };
    format!("{family} {}.{:02}", number / 100, number % 100)
}
