//! Places in the source.

/// A byte of a source file or of a macro expansion. All of them share one address space.
///
/// Locations are ordered as the source is only within one file, outside macros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location(pub u32);

impl Location {
    /// The place of what the source does not spell out.
    pub const NONE: Location = Location(0);
}

/// The bytes from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: Location,
    pub end: Location,
}

impl Span {
    pub const NONE: Span = Span::new(Location::NONE, Location::NONE);

    pub const fn new(start: Location, end: Location) -> Span {
        Span { start, end }
    }

    pub const fn is_none(self) -> bool {
        self.start.0 == 0
    }

    /// From the start of this span to the end of `last`. The two may lie in different macros.
    pub const fn to(self, last: Span) -> Span {
        Span::new(self.start, last.end)
    }
}
