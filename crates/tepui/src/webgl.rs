//! WebGL's shaders have no `#version`, and neither have the oldest desktop ones. With `--relaxed`
//! both must compile unchanged, and only GLSL ES 1.00 has precision qualifiers.

use tepui_front::preprocess;
use tepui_ir::{Profile, Version};
use tepui_source::{Diagnostics, Names, SourceMap};

use crate::{Includer, Options, Source};

const WEBGL: Version = Version {
    number: 100,
    profile: Profile::Es,
};

/// The version of those among a program's sources that state none, if it is not the usual one.
pub(crate) fn default_version(
    sources: &[Source<'_>],
    options: &Options,
    includer: &mut dyn Includer,
) -> Option<Version> {
    let is_webgl = |source: &Source<'_>| {
        !source.is_shader_test() && has_precision_without_version(source, options, includer)
    };
    (options.relaxed && sources.iter().any(is_webgl)).then_some(WEBGL)
}

/// What stands under `#ifdef GL_ES` does not count: such a shader is written for both.
fn has_precision_without_version(
    source: &Source<'_>,
    options: &Options,
    includer: &mut dyn Includer,
) -> bool {
    let settings = options.for_preprocessor(source);
    let mut names = Names::default();
    let file = preprocess::Source {
        name: source.name,
        bytes: source.bytes,
    };
    let (mut map, mut ignored) = (SourceMap::default(), Diagnostics::default());
    let result = preprocess::preprocess(
        file,
        &settings,
        includer,
        &mut names,
        &mut map,
        &mut ignored,
    );
    let is_precision = |text| matches!(text, "lowp" | "mediump" | "highp");
    result.version == settings.default_version
        && result
            .tokens
            .iter()
            .any(|token| is_precision(token.text(&names)))
}
