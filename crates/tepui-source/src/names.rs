//! Interned identifiers: past the lexer, a name is a small dense index.

use std::hash::Hasher;

use rustc_hash::FxHasher;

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

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    hash: u32,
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
        if text.is_empty() {
            return Name::NONE;
        }
        let hash = hash(text);
        let position = self.position(text, hash);
        if !self.slots[position].name.is_none() {
            return self.slots[position].name;
        }
        let name = Name(self.count() as u32);
        self.text.push_str(text);
        self.bounds.push(self.text.len() as u32);
        self.slots[position] = Slot { hash, name };
        if 2 * self.count() > self.slots.len() {
            self.grow();
        }
        name
    }

    /// The name of `text`, if it has been interned.
    pub fn find(&self, text: &str) -> Option<Name> {
        let name = self.slots[self.position(text, hash(text))].name;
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

    fn range(&self, name: Name) -> std::ops::Range<usize> {
        self.bounds[name.index()] as usize..self.bounds[name.index() + 1] as usize
    }

    /// The slot that holds `text`, or the empty one where it belongs.
    fn position(&self, text: &str, hash: u32) -> usize {
        let mask = self.slots.len() - 1;
        let mut position = hash as usize & mask;
        loop {
            let slot = self.slots[position];
            if slot.name.is_none()
                || (slot.hash == hash
                    && &self.text.as_bytes()[self.range(slot.name)] == text.as_bytes())
            {
                return position;
            }
            position = (position + 1) & mask;
        }
    }

    fn grow(&mut self) {
        let larger = vec![Slot::default(); 4 * self.slots.len()];
        let mask = larger.len() - 1;
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot.name.is_none() {
                continue;
            }
            let mut position = slot.hash as usize & mask;
            while !self.slots[position].name.is_none() {
                position = (position + 1) & mask;
            }
            self.slots[position] = slot;
        }
    }
}

fn hash(text: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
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
}
