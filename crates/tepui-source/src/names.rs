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

/// The bytes of a name that its slot holds. Most names have no more.
const HEAD: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// The first bytes, padded with zeros.
    head: u64,
    length: u32,
    name: Name,
}

/// The table of names. All text lives in one buffer, so interning rarely allocates.
#[derive(Clone, Debug)]
pub struct Names {
    text: String,
    /// Name `n` is the text between entries `n` and `n + 1`.
    bounds: Vec<u32>,
    /// Open addressing, at most half full.
    slots: Vec<Slot>,
}

impl Default for Names {
    fn default() -> Names {
        const SLOTS: usize = 512;
        let mut bounds = Vec::with_capacity(SLOTS / 2);
        bounds.extend([0, 0]);
        Names {
            text: String::with_capacity(4 * SLOTS),
            bounds,
            slots: vec![Slot::default(); SLOTS],
        }
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        self.intern_part(text, 0..text.len())
    }

    /// Interns `text[range]`. It is faster for being allowed to read past the range's end.
    #[inline(always)]
    pub fn intern_part(&mut self, text: &str, range: Range<usize>) -> Name {
        if range.is_empty() {
            return Name::NONE;
        }
        let head = head(&text.as_bytes()[range.start..], range.len());
        let position = self.position(head, &text.as_bytes()[range.clone()]);
        match self.slots[position].name {
            Name::NONE => self.insert(position, head, &text[range]),
            name => name,
        }
    }

    /// The name of `text`, if it has been interned.
    pub fn find(&self, text: &str) -> Option<Name> {
        let bytes = text.as_bytes();
        let name = self.slots[self.position(head(bytes, bytes.len()), bytes)].name;
        (!name.is_none()).then_some(name)
    }

    pub fn text(&self, name: Name) -> &str {
        &self.text[self.range(name)]
    }

    /// One more than the highest [`Name::index`].
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Every name but [`Name::NONE`], in the order of interning.
    pub fn iter(&self) -> impl Iterator<Item = Name> + use<> {
        (1..self.count() as u32).map(Name)
    }

    fn range(&self, name: Name) -> Range<usize> {
        self.bounds[name.index()] as usize..self.bounds[name.index() + 1] as usize
    }

    fn bytes(&self, name: Name) -> &[u8] {
        &self.text.as_bytes()[self.range(name)]
    }

    /// The slot that holds `bytes`, or the empty one where they belong.
    #[inline(always)]
    fn position(&self, head: u64, bytes: &[u8]) -> usize {
        let mask = self.slots.len() - 1;
        let mut position = hash(head, bytes) & mask;
        loop {
            let slot = &self.slots[position];
            let may_match = slot.head == head && slot.length as usize == bytes.len();
            if (may_match && (bytes.len() <= HEAD || self.bytes(slot.name) == bytes))
                || slot.name.is_none()
            {
                return position;
            }
            position = (position + 1) & mask;
        }
    }

    #[inline(never)]
    fn insert(&mut self, position: usize, head: u64, text: &str) -> Name {
        let name = Name(self.count() as u32);
        self.text.push_str(text);
        self.bounds.push(self.text.len() as u32);
        let length = text.len() as u32;
        self.slots[position] = Slot { head, length, name };
        if 2 * self.count() > self.slots.len() {
            self.grow();
        }
        name
    }

    fn grow(&mut self) {
        let larger = vec![Slot::default(); 4 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if !slot.name.is_none() {
                let position = self.position(slot.head, self.bytes(slot.name));
                self.slots[position] = slot;
            }
        }
    }
}

/// The [`Slot::head`] of the first `length` of `bytes`.
#[inline(always)]
fn head(bytes: &[u8], length: usize) -> u64 {
    let padded = || std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0));
    let word = u64::from_le_bytes(bytes.first_chunk().copied().unwrap_or_else(padded));
    let unwanted_bits = 8 * HEAD.saturating_sub(length) as u32;
    word & u64::MAX.unbounded_shr(unwanted_bits)
}

#[inline(always)]
fn hash(head: u64, bytes: &[u8]) -> usize {
    // Both halves of a wide product, so that every bit of a word reaches the low bits.
    let mix = |word: u64| {
        let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    let mut hash = mix(head);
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
