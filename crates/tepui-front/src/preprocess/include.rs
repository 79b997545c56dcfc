//! `#include`, through a trait: the compiler itself reads no files.

use tepui_source::Span;

use super::limits::{MAX_INCLUDE_DEPTH, MAX_INCLUDES};
use super::reader::Preprocessor;

/// What an `#include` asks for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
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
    /// Its contents.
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

impl Preprocessor<'_> {
    /// A missing file ends the compilation, since all that it declares would be reported too.
    pub(super) fn include(&mut self, directive: Span) {
        let Some((path, angled, span)) = self.file.lexer.header_name() else {
            return self.stop(directive, "`#include` needs \"path\" or <path>");
        };
        self.expect_end_of_line("#include");
        self.include_count += 1;
        if self.outer_files.len() >= MAX_INCLUDE_DEPTH {
            let message = format!("includes are nested more than {MAX_INCLUDE_DEPTH} deep");
            return self.stop(span, message);
        }
        if self.include_count > MAX_INCLUDES {
            return self.stop(span, format!("more than {MAX_INCLUDES} files are included"));
        }
        let from = self.file_name();
        let request = IncludeRequest {
            path: &path,
            angled,
            from: &from,
        };
        match self.includer.include(request) {
            Ok(included) => self.enter(included, span),
            Err(why) => self.stop(span, format!("cannot include `{path}`: {why}")),
        }
    }

    fn enter(&mut self, included: Included, span: Span) {
        if self.included_names.insert(included.name.clone()) {
            self.result.includes.push(included.name.clone());
        }
        let is_spent = !self.once_only.is_empty()
            && (self.once_only).contains(&self.includer.identity(&included.name));
        if is_spent {
            self.count_bytes(included.bytes.len(), span);
        } else {
            self.open(&included.name, &included.bytes, span);
        }
    }

    pub(super) fn pragma_once(&mut self) {
        let name = self.file_name();
        self.once_only.insert(self.includer.identity(&name));
    }
}
