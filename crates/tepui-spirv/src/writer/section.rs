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
    #[inline(never)]
    pub fn push_parts(&mut self, op: Spv, head: &[u32], tail: &[u32]) {
        // Most have a type, a result and few operands. A copy of unknown length would be a call.
        match (head, tail) {
            (&[a, b], &[c]) => self.push_array([first_word(op, 3), a, b, c]),
            (&[a, b], &[c, d]) => self.push_array([first_word(op, 4), a, b, c, d]),
            (&[a, b], &[]) => self.push_array([first_word(op, 2), a, b]),
            (&[a], &[]) => self.push_array([first_word(op, 1), a]),
            _ => {
                self.start(op, head.len() + tail.len());
                self.append(head);
                self.append(tail);
            }
        }
    }

    #[inline(always)]
    fn push_array<const N: usize>(&mut self, words: [u32; N]) {
        self.words.extend_from_slice(&words);
    }

    #[inline(always)]
    fn append(&mut self, words: &[u32]) {
        words.iter().for_each(|&word| self.words.push(word));
    }

    /// As [`Self::push_parts`], of an opcode that a shader gives by its number.
    pub fn push_raw(&mut self, opcode: u32, head: &[u32], tail: &[u32]) {
        let start = self.words.len();
        self.push_parts(Spv::Nop, head, tail);
        self.words[start] |= opcode & 0xFFFF;
    }

    /// An instruction with a string between two lists of operands.
    pub fn push_with_text(&mut self, op: Spv, head: &[u32], text: &str, tail: &[u32]) {
        self.start(op, head.len() + text.len() / 4 + 1 + tail.len());
        self.append(head);
        let (whole_words, rest) = text.as_bytes().as_chunks();
        self.words
            .extend(whole_words.iter().map(|&word| u32::from_le_bytes(word)));
        let last = (rest.iter().rev()).fold(0, |word, &byte| word << 8 | u32::from(byte));
        self.words.push(last);
        self.append(tail);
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
        self.has_overflowed |= operand_words >= MAX_WORDS;
        self.words.push(first_word(op, operand_words));
    }
}

fn first_word(op: Spv, operand_words: usize) -> u32 {
    (1 + operand_words as u32) << 16 | op as u32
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
