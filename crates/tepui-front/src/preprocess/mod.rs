//! The preprocessor: the bytes of a shader to all of its tokens.
//!
//! `scan`, `quick` and `lexer` make tokens of a file, and `skip` passes over its dead text without
//! making any. `reader` joins the files into one stream and hands directives to `directive`. `expand`
//! replaces macros in that stream. `text` prints the result, for `-E`.

mod condition;
mod directive;
mod expand;
mod expression;
mod include;
mod lexer;
pub mod limits;
mod line;
mod macros;
mod pragma;
mod predefined;
mod quick;
mod reader;
mod scan;
mod skip;
mod text;
mod version;

pub use include::{IncludeRequest, Included, Includer, NoIncludes};
use tepui_ir::{Api, Profile, Stage, Version};
use tepui_source::{Diagnostics, Names, SourceMap};
pub use version::parse_version;

use crate::language::{Behaviour, Extension, Language};
use crate::token::Token;
use reader::{Preprocessor, Purpose};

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
    /// `#pragma use_vulkan_memory_model`
    VulkanMemoryModel,
    /// `#pragma optimize(on)` or `(off)`
    Optimize(bool),
    /// `#pragma debug(on)` or `(off)`
    Debug(bool),
}

#[derive(Clone, Debug)]
pub struct Preprocessed {
    /// Ends with one [`End`](crate::token::TokenKind::End).
    pub tokens: Vec<Token>,
    /// What the [`Directive`](crate::token::TokenKind::Directive) tokens stand for.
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
    source: Source<'_>,
    options: &Options<'_>,
    includer: &mut dyn Includer,
    names: &mut Names,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    let purpose = Purpose::Compile;
    let mut reader = Preprocessor::new(purpose, options, includer, names, sources, diagnostics);
    reader.run(source);
    reader.result
}

/// A shader after preprocessing, as text that compiles to the same result.
#[derive(Clone, Debug)]
pub struct PreprocessedText {
    pub text: String,
    /// As in [`Preprocessed::stage`].
    pub stage: Option<Stage>,
    /// As in [`Preprocessed::includes`].
    pub includes: Vec<String>,
}

/// Preprocesses a shader into text. It may be of any version, whatever the API.
pub fn preprocess_to_text(
    source: Source<'_>,
    options: &Options<'_>,
    includer: &mut dyn Includer,
    names: &mut Names,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> PreprocessedText {
    let purpose = Purpose::Print;
    let mut reader = Preprocessor::new(purpose, options, includer, names, sources, diagnostics);
    reader.run(source);
    PreprocessedText {
        text: reader.print(),
        stage: reader.result.stage,
        includes: reader.result.includes,
    }
}
