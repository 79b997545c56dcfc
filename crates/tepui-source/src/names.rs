//! Interned identifiers: past the lexer, a name is a small dense index.

use std::ops::Range;

/// An interned string. Equal strings of one [`Names`] have equal names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u32);

impl Name {
    /// The empty string, which stands for "has no name".
    pub const NONE: Name = Name(0);

    /// A dense index, for side tables.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The inverse of [`Name::index`].
    pub const fn from_index(index: usize) -> Name {
        Name(index as u32)
    }

    pub const fn is_none(self) -> bool {
        self.0 == 0
    }
}

/// The bytes of a name that its entry holds. Nearly all names have no more.
const HEAD: usize = 16;

/// For each length up to [`HEAD`], the bits of that many bytes.
static HEAD_MASKS: [u128; HEAD + 1] = {
    let mut masks = [u128::MAX; HEAD + 1];
    let mut length = 0;
    while length < HEAD {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// The first bytes, padded with zeros.
    head: [u64; 2],
    /// Where the text starts in the buffer.
    start: u32,
    length: u32,
}

impl Entry {
    fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}

/// The table of names. All text lives in one buffer, so interning rarely allocates.
#[derive(Clone, Debug)]
pub struct Names {
    text: String,
    /// By name.
    entries: Vec<Entry>,
    /// Open addressing, at most a quarter full. [`Name::NONE`] marks a free slot.
    slots: Vec<Name>,
}

impl Default for Names {
    fn default() -> Names {
        const ROOM: usize = 256;
        let mut entries = Vec::with_capacity(ROOM);
        entries.push(Entry::default());
        Names {
            text: String::with_capacity(12 * ROOM),
            entries,
            slots: vec![Name::NONE; 4 * ROOM],
        }
    }
}

impl Names {
    /// The most bytes of a name for [`Self::intern_short`].
    pub const SHORT: usize = HEAD;

    /// Interns the first `length` bytes, of which there is at least one. `text` gives the same
    /// bytes, and is asked only for a new name.
    #[inline(always)]
    pub fn intern_short<'a>(
        &mut self,
        bytes: &[u8; Names::SHORT],
        length: usize,
        text: impl FnOnce() -> &'a str,
    ) -> Name {
        let head = head(bytes, length);
        match self.search(head, &bytes[..length]) {
            Ok(name) => name,
            Err(position) => self.insert(position, head, text()),
        }
    }

    pub fn intern(&mut self, text: &str) -> Name {
        self.intern_part(text, 0..text.len())
    }

    /// Interns `text[range]`. It is faster for being allowed to read past the range's end.
    #[inline(always)]
    pub fn intern_part(&mut self, text: &str, range: Range<usize>) -> Name {
        if range.is_empty() {
            return Name::NONE;
        }
        let rest = &text.as_bytes()[range.start..];
        let head = head(rest, range.len());
        match self.search(head, &rest[..range.len()]) {
            Ok(name) => name,
            Err(position) => self.insert(position, head, &text[range]),
        }
    }

    /// The name of `text`, if it has been interned.
    pub fn find(&self, text: &str) -> Option<Name> {
        let bytes = text.as_bytes();
        self.search(head(bytes, bytes.len()), bytes).ok()
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        &self.text[self.entries[name.index()].range()]
    }

    /// [`Self::text`], without the check that it starts and ends with a character.
    #[inline]
    pub fn bytes(&self, name: Name) -> &[u8] {
        &self.text.as_bytes()[self.entries[name.index()].range()]
    }

    /// One more than the highest [`Name::index`].
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Every name but [`Name::NONE`], in the order of interning.
    pub fn iter(&self) -> impl Iterator<Item = Name> + use<> {
        (1..self.count() as u32).map(Name)
    }

    /// The name of `bytes`, or else the free slot where it belongs.
    #[inline(always)]
    fn search(&self, head: [u64; 2], bytes: &[u8]) -> Result<Name, usize> {
        let mask = self.slots.len() - 1;
        let mut position = hash(head, bytes) & mask;
        loop {
            let name = self.slots[position];
            if name.is_none() {
                return Err(position);
            }
            let entry = &self.entries[name.index()];
            if (entry.head[0], entry.head[1]) == (head[0], head[1])
                && entry.length as usize == bytes.len()
                && (bytes.len() <= HEAD || self.bytes(name) == bytes)
            {
                return Ok(name);
            }
            position = (position + 1) & mask;
        }
    }

    #[inline(never)]
    fn insert(&mut self, position: usize, head: [u64; 2], text: &str) -> Name {
        let name = Name(self.count() as u32);
        self.entries.push(Entry {
            head,
            start: self.text.len() as u32,
            length: text.len() as u32,
        });
        self.text.push_str(text);
        self.slots[position] = name;
        if 4 * self.count() > self.slots.len() {
            self.grow();
        }
        name
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![Name::NONE; 4 * self.slots.len()];
        for name in self.iter() {
            if let Err(position) = self.search(self.entries[name.index()].head, self.bytes(name)) {
                self.slots[position] = name;
            }
        }
    }
}

/// The [`Entry::head`] of the first `length` of `bytes`.
#[inline(always)]
fn head(bytes: &[u8], length: usize) -> [u64; 2] {
    let chunk = bytes
        .first_chunk()
        .copied()
        .unwrap_or_else(|| padded(bytes));
    let head = u128::from_le_bytes(chunk) & HEAD_MASKS[length.min(HEAD)];
    [head as u64, (head >> 64) as u64]
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; HEAD] {
    let mut chunk = [0; HEAD];
    chunk[..bytes.len()].copy_from_slice(bytes);
    chunk
}

#[inline(always)]
fn hash(head: [u64; 2], bytes: &[u8]) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    // Both halves of a wide product, so that every bit of a word reaches the low bits.
    let mix = |word: u64| {
        let product = u128::from(word) * u128::from(ODD);
        product as u64 ^ (product >> 64) as u64
    };
    let mut hash = mix(head[0] ^ head[1].wrapping_mul(ODD));
    let mut rest = bytes;
    while rest.len() > HEAD
        && let Some((earlier, last)) = rest.split_last_chunk()
    {
        hash = mix(hash ^ u64::from_le_bytes(*last));
        rest = earlier;
    }
    hash as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_survive_growth() {
        let mut names = Names::default();
        let all: Vec<_> = (0..5000).map(|n| names.intern(&format!("v{n}"))).collect();
        for (n, name) in all.into_iter().enumerate() {
            assert_eq!(names.text(name), format!("v{n}"));
            assert_eq!(names.intern(&format!("v{n}")), name);
        }
        assert_eq!(names.find("w"), None);
        assert_eq!(names.intern(""), Name::NONE);
    }

    #[test]
    fn a_part_is_told_from_its_neighbours_at_every_length() {
        let text = "a_name_that_is_longer_than_two_words\0\0";
        let mut names = Names::default();
        for start in 0..text.len() {
            for end in start + 1..=text.len() {
                let name = names.intern_part(text, start..end);
                assert_eq!(names.text(name), &text[start..end]);
                assert_eq!(names.find(&text[start..end]), Some(name));
            }
        }
    }
}
