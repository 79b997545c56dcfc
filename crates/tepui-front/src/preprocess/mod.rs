//! The preprocessor: the bytes of a shader to all of its tokens.

mod include;

pub use include::{IncludeRequest, Included, Includer, NoIncludes};
use tepui_ir::{Api, Profile, Stage, Version};
use tepui_source::{Diagnostics, Name, Names, SourceMap, Span};

use crate::language::{Behaviour, Extension, Language};
use crate::token::{Token, TokenKind};

/// A shader's main file.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub api: Api,
    /// The target is SPIR-V, which under OpenGL defines `GL_SPIRV`.
    pub spirv: bool,
    /// Macros as name and body. A name may have parameters: `F(x)`. The last of a name wins.
    pub defines: &'a [(String, String)],
    /// Overrides `#version`.
    pub forced_version: Option<Version>,
    /// The version of a shader without `#version`.
    pub default_version: Version,
    /// Overrides `#pragma shader_stage`.
    pub forced_stage: Option<Stage>,
    /// The stage of a shader without `#pragma shader_stage`.
    pub default_stage: Option<Stage>,
}

impl Options<'_> {
    pub const fn new(api: Api, stage: Option<Stage>) -> Self {
        Options {
            api,
            spirv: matches!(api, Api::Vulkan),
            defines: &[],
            forced_version: None,
            default_version: Version {
                number: 110,
                profile: Profile::Compatibility,
            },
            forced_stage: None,
            default_stage: stage,
        }
    }
}

/// A directive that takes effect where it stands among the tokens. It has been checked, and any
/// fault in it reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    /// `#extension`, where `None` stands for `all`. Pass it to [`Language::set_extension`].
    Extension(Option<Extension>, Behaviour),
    /// `#pragma STDGL invariant(all)`
    InvariantAll,
    /// `#pragma optimize(on)` or `(off)`
    Optimize(bool),
    /// `#pragma debug(on)` or `(off)`
    Debug(bool),
}

#[derive(Clone, Debug)]
pub struct Preprocessed {
    /// Ends with one [`TokenKind::End`].
    pub tokens: Vec<Token>,
    /// What the [`TokenKind::Directive`] tokens stand for.
    pub directives: Vec<Directive>,
    pub version: Version,
    /// `None` where neither the options nor a pragma give one.
    pub stage: Option<Stage>,
    pub api: Api,
    /// The names of the included files, each once, in the order of first use.
    pub includes: Vec<String>,
}

impl Preprocessed {
    /// The rules at the first token, if the stage is known.
    pub fn language(&self) -> Option<Language> {
        Some(Language::new(self.version, self.stage?, self.api))
    }
}

/// Preprocesses a shader. Where it reports an error, the tokens are not worth parsing.
pub fn preprocess(
    _source: Source<'_>,
    options: &Options<'_>,
    _includer: &mut dyn Includer,
    _names: &mut Names,
    _sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    diagnostics.error(Span::NONE, "preprocessing is not supported yet");
    Preprocessed {
        tokens: vec![Token::new(TokenKind::End, Name::NONE, Span::NONE)],
        directives: Vec::new(),
        version: options.default_version,
        stage: options.default_stage,
        api: options.api,
        includes: Vec::new(),
    }
}
