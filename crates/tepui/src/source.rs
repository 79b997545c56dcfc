//! What is compiled: a named text.

use std::path::Path;

use tepui_front::preprocess::limits;

use crate::Stage;

/// The most bytes that a shader and all that it includes may have.
pub const MAX_SOURCE_BYTES: usize = limits::MAX_SOURCE_BYTES;

/// A shader's main file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Source<'a> {
    /// The name in messages and in `__FILE__`.
    pub name: &'a str,
    /// UTF-8, though comments may be in any encoding.
    pub bytes: &'a [u8],
    /// Without one, `#pragma shader_stage` decides, or else the name's extension.
    pub stage: Option<Stage>,
    /// The stage where neither `stage` nor a pragma gives one. It outranks the extension.
    pub default_stage: Option<Stage>,
    /// For a section of a `.shader_test`, its place and the version that the test requires.
    pub(crate) first_line: u32,
    pub(crate) default_version: Option<tepui_ir::Version>,
}

impl<'a> Source<'a> {
    /// A source whose text or name tells its stage.
    pub fn new(name: &'a str, text: &'a (impl AsRef<[u8]> + ?Sized)) -> Source<'a> {
        Source {
            name,
            bytes: text.as_ref(),
            stage: None,
            default_stage: None,
            first_line: 1,
            default_version: None,
        }
    }

    /// The same source, as a shader of `stage`.
    pub fn with_stage(mut self, stage: Stage) -> Source<'a> {
        self.stage = Some(stage);
        self
    }

    /// Whether its name says that it is one of piglit's tests, which holds a whole program.
    pub fn is_shader_test(&self) -> bool {
        self.extension() == "shader_test"
    }

    pub(crate) fn extension(&self) -> &'a str {
        let extension = Path::new(self.name).extension();
        extension.and_then(|text| text.to_str()).unwrap_or_default()
    }
}
