//! The address space of [`Location`]s.
//!
//! Each file, and each expansion of a macro, takes the next free range. An expansion's range
//! mirrors the macro's body byte for byte, so one `u32` tells both where a token is spelled and
//! through which uses of macros it arrived. Tokens of a macro's arguments keep their own places.

use std::sync::{Arc, OnceLock};

use crate::{FileId, LineDirective, Location, Position, SourceFile, Span};

/// One use of a macro.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    /// The macro's name in its `#define`.
    pub name: Span,
    /// The first location of this expansion, which mirrors `body.start`.
    pub start: Location,
    /// The macro's body in its `#define`.
    pub body: Span,
    /// The macro's name where it is used, which may be in another expansion.
    pub used_at: Span,
    /// The index of the last expansion of its trail, so that a position costs no walk.
    outermost: u32,
}

impl Expansion {
    /// Where a location of this expansion is spelled in the `#define`.
    pub fn spelling(&self, location: Location) -> Location {
        Location(self.body.start.0 + (location.0 - self.start.0))
    }
}

/// Every file and macro expansion of one compilation.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<SourceFile>,
    expansions: Vec<Expansion>,
    /// The highest location in use.
    last: u32,
}

impl SourceMap {
    /// Forgets everything, and keeps the buffers.
    pub fn clear(&mut self) {
        self.files.clear();
        self.expansions.clear();
        self.last = 0;
    }

    /// Adds a file, unless the address space is used up.
    pub fn add_file(&mut self, name: &str, text: Arc<str>, included_at: Span) -> Option<FileId> {
        let start = self.reserve(u32::try_from(text.len()).ok()?)?;
        self.files.push(SourceFile {
            name: name.into(),
            text,
            start,
            included_at,
            first_line: 1,
            line_directives: Vec::new(),
            line_starts: OnceLock::new(),
        });
        Some(FileId(self.files.len() as u32 - 1))
    }

    /// Adds a use of a macro and returns its first location, unless the address space is used up.
    #[inline]
    pub fn add_expansion(&mut self, name: Span, body: Span, used_at: Span) -> Option<Location> {
        let start = self.reserve(body.end.0 - body.start.0)?;
        let outer = self.expansion(used_at.start);
        let outermost = outer.map_or(self.expansions.len() as u32, |outer| outer.outermost);
        self.expansions.push(Expansion {
            name,
            start,
            body,
            used_at,
            outermost,
        });
        Some(start)
    }

    /// Records a `#line`. Those of one file must be added in order.
    pub fn add_line_directive(&mut self, file: FileId, directive: LineDirective) {
        self.files[file.index()].line_directives.push(directive);
    }

    /// Says that the `index`th file is part of a larger one, in which it starts on `line`.
    pub fn set_first_line(&mut self, index: usize, line: u32) {
        if let Some(file) = self.files.get_mut(index) {
            file.first_line = line;
        }
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.index()]
    }

    /// Every file, in the order of reading. The first is the one being compiled.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (FileId, &SourceFile)> {
        let files = self.files.iter().enumerate();
        files.map(|(index, file)| (FileId(index as u32), file))
    }

    /// The file, line and column of `location`; in a macro, those of its outermost use.
    pub fn position(&self, location: Location) -> Option<Position<'_>> {
        let span = self.in_file(Span::new(location, location));
        let (id, offset) = self.locate(span.start)?;
        Some(self.file(id).position(id, offset))
    }

    /// The file and the offset of a location that is outside all macros.
    pub fn locate(&self, location: Location) -> Option<(FileId, usize)> {
        let earlier = self.files.partition_point(|file| file.start <= location);
        let index = earlier.checked_sub(1)?;
        let offset = self.files[index].offset_of(location)?;
        Some((FileId(index as u32), offset))
    }

    /// The text of a span that lies in one file, outside all macros.
    pub fn text(&self, span: Span) -> Option<&str> {
        let (id, start) = self.locate(span.start)?;
        let file = self.file(id);
        file.text.get(start..file.offset_of(span.end)?)
    }

    /// The expansion that `location` is directly in.
    pub fn expansion(&self, location: Location) -> Option<&Expansion> {
        let earlier = self
            .expansions
            .partition_point(|expansion| expansion.start <= location);
        let expansion = self.expansions[..earlier].last()?;
        let length = expansion.body.end.0 - expansion.body.start.0;
        (location.0 - expansion.start.0 <= length).then_some(expansion)
    }

    /// The expansions that `location` is in, from the innermost outwards.
    pub fn macro_trail(&self, location: Location) -> impl Iterator<Item = &Expansion> {
        std::iter::successors(self.expansion(location), |inner| {
            self.expansion(inner.used_at.start)
        })
    }

    /// The `#include`s that led to `file`, from the innermost outwards.
    pub fn include_trail(&self, file: FileId) -> impl Iterator<Item = Span> {
        let included_at = |file| Some(self.file(file).included_at).filter(|span| !span.is_none());
        std::iter::successors(included_at(file), move |span| {
            included_at(self.locate(span.start)?.0)
        })
    }

    /// `span` with each end that lies in a macro moved to the outermost use of that macro.
    pub fn in_file(&self, span: Span) -> Span {
        let outermost =
            |location| Some(&self.expansions[self.expansion(location)?.outermost as usize]);
        Span::new(
            outermost(span.start).map_or(span.start, |first| first.used_at.start),
            outermost(span.end).map_or(span.end, |last| last.used_at.end),
        )
    }

    /// Takes `length` locations, and one more for their end.
    #[inline]
    fn reserve(&mut self, length: u32) -> Option<Location> {
        let start = self.last.checked_add(1)?;
        self.last = start.checked_add(length)?;
        Some(Location(start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(map: &SourceMap, location: u32) -> (&str, u32, u32) {
        let position = map.position(Location(location)).unwrap();
        (position.name, position.line, position.column)
    }

    #[test]
    fn every_line_end_counts_once() {
        let mut map = SourceMap::default();
        map.add_file("a", "a\r\nb\rc\n d".into(), Span::NONE);
        assert_eq!(place(&map, 4), ("a", 2, 1));
        assert_eq!(place(&map, 6), ("a", 3, 1));
        assert_eq!(place(&map, 9), ("a", 4, 2));
        assert_eq!(map.position(Location::NONE), None);
    }

    #[test]
    fn line_directives_rename_what_follows() {
        let mut map = SourceMap::default();
        let file = map.add_file("a", "a\nb\nc".into(), Span::NONE).unwrap();
        let directive = LineDirective {
            offset: 2,
            line: 40,
            name: Some("b".into()),
        };
        map.add_line_directive(file, directive);
        assert_eq!(place(&map, 1), ("a", 1, 1));
        assert_eq!(place(&map, 5), ("b", 41, 1));
    }

    #[test]
    fn a_place_in_a_macro_resolves_to_its_use() {
        let span = |start, end| Span::new(Location(start), Location(end));
        let mut map = SourceMap::default();
        map.add_file("a", "x+y\n  M".into(), Span::NONE);
        let outer = map.add_expansion(Span::NONE, span(1, 4), span(7, 8));
        let y = outer.unwrap().0 + 2;
        let inner = map.add_expansion(Span::NONE, span(1, 2), span(y, y + 1));
        assert_eq!(place(&map, inner.unwrap().0), ("a", 2, 3));
        assert_eq!(map.macro_trail(inner.unwrap()).count(), 2);
    }
}
