//! A buffer of instructions.

use spirv::{Decoration, Op as Spv};

use super::Id;

/// The most words that one instruction can have.
pub(super) const MAX_WORDS: usize = 0xFFFF;

#[derive(Default)]
pub(super) struct Section {
    pub words: Vec<u32>,
    /// Whether some instruction had more than [`MAX_WORDS`], so that the words are useless.
    pub has_overflowed: bool,
}

impl Section {
    pub fn with_capacity(words: usize) -> Section {
        Section {
            words: Vec::with_capacity(words),
            has_overflowed: false,
        }
    }

    #[inline]
    pub fn push(&mut self, op: Spv, operands: &[u32]) {
        self.push_parts(op, operands, &[]);
    }

    /// An instruction whose operands are `head` and then `tail`.
    #[inline]
    pub fn push_parts(&mut self, op: Spv, head: &[u32], tail: &[u32]) {
        self.start(op, head.len() + tail.len());
        self.words.extend_from_slice(head);
        self.words.extend(tail.iter().copied());
    }

    /// The same, of an opcode that a shader gives by its number.
    pub fn push_raw(&mut self, opcode: u32, head: &[u32], tail: &[u32]) {
        let start = self.words.len();
        self.push_parts(Spv::Nop, head, tail);
        self.words[start] |= opcode & 0xFFFF;
    }

    /// An instruction with a string between two lists of operands.
    pub fn push_with_text(&mut self, op: Spv, head: &[u32], text: &str, tail: &[u32]) {
        self.start(op, head.len() + text.len() / 4 + 1 + tail.len());
        self.words.extend_from_slice(head);
        let (whole_words, rest) = text.as_bytes().as_chunks();
        self.words
            .extend(whole_words.iter().map(|&word| u32::from_le_bytes(word)));
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        self.words.push(u32::from_le_bytes(last));
        self.words.extend_from_slice(tail);
    }

    pub fn decorate(&mut self, target: impl Into<Target>, decoration: Decoration, values: &[u32]) {
        let decoration = decoration as u32;
        match target.into() {
            Target::Whole(id) => self.push_parts(Spv::Decorate, &[id, decoration], values),
            Target::Member(id, index) => {
                self.push_parts(Spv::MemberDecorate, &[id, index, decoration], values);
            }
        }
    }

    #[inline]
    fn start(&mut self, op: Spv, operand_words: usize) {
        let length = 1 + operand_words;
        self.has_overflowed |= length > MAX_WORDS;
        self.words.reserve(length);
        self.words.push((length as u32) << 16 | op as u32);
    }
}

/// What a decoration applies to.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Whole(Id),
    Member(Id, u32),
}

impl From<Id> for Target {
    fn from(id: Id) -> Target {
        Target::Whole(id)
    }
}
