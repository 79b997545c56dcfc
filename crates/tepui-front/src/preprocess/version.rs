//! `#version`, which is read before anything else since all the rest depends on it.

use tepui_ir::{Api, Profile, Version};
use tepui_source::{Diagnostic, Span};

use super::directive::Keyword;
use super::reader::{Preprocessor, Purpose};
use crate::language::version_name;
use crate::token::{Token, TokenKind};

const DESKTOP: [u16; 13] = [
    110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460,
];
const ES: [u16; 3] = [300, 310, 320];

/// The version that a number and a profile name, or why they name none. The profile may be empty.
pub fn parse_version(number: &str, profile: &str) -> Result<Version, String> {
    let exists = |number: &u16| *number == 100 || DESKTOP.contains(number) || ES.contains(number);
    let Some(number) = number.parse().ok().filter(exists) else {
        return Err(format!("`{number}` is not a version of GLSL"));
    };
    let profile = match (number, profile) {
        (100, "") => Profile::Es,
        (300..=320, "es") => Profile::Es,
        (300..=320, _) => return Err(format!("version {number} needs the profile `es`")),
        (..140, "") | (150.., "compatibility") => Profile::Compatibility,
        (140.., "") | (150.., "core") => Profile::Core,
        (..150, _) => return Err(format!("version {number} takes no profile")),
        _ => return Err(format!("version {number} has no profile `{profile}`")),
    };
    Ok(Version { number, profile })
}

/// What follows `#version` for this version.
pub fn spell_version(version: Version) -> String {
    match (version.number, version.profile) {
        (number @ 300.., Profile::Es) => format!("{number} es"),
        (number @ 150.., Profile::Compatibility) => format!("{number} compatibility"),
        (number, _) => number.to_string(),
    }
}

impl Preprocessor<'_> {
    pub(super) fn read_version(&mut self) {
        let written = self.read_version_directive();
        let span = written.map_or(Span::NONE, |(_, span)| span);
        let version = self.options.forced_version;
        let version = version.or(written.map(|(version, _)| version));
        self.result.version = version.unwrap_or(self.options.default_version);
        self.stated_version = version;
        if written.is_some_and(|(written, _)| written != self.result.version) {
            let forced = spell_version(self.result.version);
            let message = format!("this is overridden: the version is forced to be {forced}");
            self.report(Diagnostic::warning(span, message));
        }
        if self.options.api == Api::Vulkan {
            // OpenGL's drivers continue a comment in every version; glslc, only where specified.
            self.file.lexer.continues_comments = self.result.version.at_least(420, 300);
            if self.purpose == Purpose::Compile {
                self.check_vulkan_version(span);
            }
        }
    }

    fn read_version_directive(&mut self) -> Option<(Version, Span)> {
        let hash = self.file.lexer.next(self.names);
        if hash.kind != TokenKind::Hash || self.read_keyword().1 != Some(Keyword::Version) {
            self.file.lexer.offset = 0;
            return None;
        }
        self.with_line(|this, line| {
            let span = hash.span.to(line[line.len().saturating_sub(2)].span);
            let parsed = this.parse_version_line(line);
            let parsed = parsed.map_err(|message| this.stop(span, message));
            Some((parsed.ok()?, span))
        })
    }

    fn parse_version_line(&self, line: &[Token]) -> Result<Version, String> {
        match *line {
            [number, _] => parse_version(number.text(self.names), ""),
            [number, profile, _] => {
                parse_version(number.text(self.names), profile.text(self.names))
            }
            _ => Err("`#version` takes a number, and perhaps a profile".into()),
        }
    }

    fn check_vulkan_version(&mut self, span: Span) {
        let version = self.result.version;
        let message = if !version.at_least(140, 310) {
            let least = version_name(if version.is_es() { 310 } else { 140 }, version.is_es());
            match self.stated_version.is_some() {
                true => format!("Vulkan needs {least} or later"),
                false => format!("the shader must start with `#version`: Vulkan needs {least}"),
            }
        } else if version.profile == Profile::Compatibility {
            "Vulkan has no compatibility profile".into()
        } else {
            return;
        };
        let help = "for a shader written for OpenGL, use `--target-env=opengl`";
        self.report(Diagnostic::error(span, message).with_help(help));
    }
}
