//! One source file: its text, its lines, and what `#line` calls them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::{Location, Span};

/// The text of a file's bytes. A byte-order mark is obeyed, and what is not UTF-8 becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Arc<str> {
    Arc::from(encoding_rs::UTF_8.decode(bytes).0)
}

/// A file of a [`SourceMap`](crate::SourceMap). A file that is included twice has two ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub(crate) u32);

impl FileId {
    /// A dense index, for side tables.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A place as messages and debug information give it, after `#line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub file: FileId,
    /// The file's name, or the one that `#line` gave.
    pub name: &'a str,
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
}

/// The effect of a `#line`.
#[derive(Clone, Debug)]
pub struct LineDirective {
    /// The offset of the first line that it renames.
    pub offset: u32,
    /// The number of that line.
    pub line: u32,
    /// The name of the file from there on, where it is not the file's own.
    pub name: Option<Arc<str>>,
}

#[derive(Debug)]
pub struct SourceFile {
    pub name: Arc<str>,
    pub text: Arc<str>,
    /// The location of the first byte.
    pub start: Location,
    /// The `#include` that brought the file in, or [`Span::NONE`].
    pub included_at: Span,
    /// The number of its first line.
    pub(crate) first_line: u32,
    /// In order of offset.
    pub(crate) line_directives: Vec<LineDirective>,
    /// Made on first use, since most compilations never name a line.
    pub(crate) line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The offset of `location` in this file. The end of the file has one too.
    pub fn offset_of(&self, location: Location) -> Option<usize> {
        let offset = location.0.checked_sub(self.start.0)? as usize;
        (offset <= self.text.len()).then_some(offset)
    }

    /// The line that holds `offset`, counted from 0 and without regard to `#line`.
    pub fn line_index(&self, offset: usize) -> usize {
        self.line_starts()
            .partition_point(|&start| start as usize <= offset)
            - 1
    }

    /// The bytes of the line that holds `offset`, without its line end.
    pub fn line_range(&self, offset: usize) -> Range<usize> {
        let starts = self.line_starts();
        let index = self.line_index(offset);
        let start = starts[index] as usize;
        let next = starts.get(index + 1).map(|&next| next as usize);
        let line = &self.text[start..next.unwrap_or(self.text.len())];
        start..start + line.trim_end_matches(['\r', '\n']).len()
    }

    pub(crate) fn position(&self, file: FileId, offset: usize) -> Position<'_> {
        let index = self.line_index(offset);
        let mut position = Position {
            file,
            name: &self.name,
            line: index as u32 + self.first_line,
            column: offset as u32 - self.line_starts()[index] + 1,
        };
        let earlier = self
            .line_directives
            .partition_point(|directive| directive.offset as usize <= offset);
        if let Some(directive) = self.line_directives[..earlier].last() {
            let lines_since = index - self.line_index(directive.offset as usize);
            position.line = directive.line.saturating_add(lines_since as u32);
            position.name = directive.name.as_deref().unwrap_or(&self.name);
        }
        position
    }

    /// A line ends in LF, CR LF or CR.
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&end| !bytes[end..].starts_with(b"\r\n"));
            std::iter::once(0)
                .chain(ends.map(|end| end as u32 + 1))
                .collect()
        })
    }
}
