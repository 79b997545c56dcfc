//! `#include`, through a trait: the compiler itself reads no files.

/// What an `#include` asks for.
#[derive(Clone, Copy, Debug)]
pub struct IncludeRequest<'a> {
    /// The text between the quotes or angle brackets.
    pub path: &'a str,
    /// It is written `<path>`, not `"path"`.
    pub angled: bool,
    /// The name of the file that holds the directive.
    pub from: &'a str,
}

/// A file that an [`Includer`] found.
#[derive(Clone, Debug)]
pub struct Included {
    /// Its name in messages, and the `from` of its own includes.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Finds included files.
pub trait Includer {
    /// The file, or why there is none.
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<Included, String>;

    /// What is equal for all names of one file. Only `#pragma once` asks.
    fn identity(&mut self, name: &str) -> String {
        name.to_owned()
    }
}

/// Refuses every `#include`.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoIncludes;

impl Includer for NoIncludes {
    fn include(&mut self, _: IncludeRequest<'_>) -> Result<Included, String> {
        Err("this compilation has no files to include".into())
    }
}
