//! A short cut for the commonest tokens: punctuation of one byte, and short identifiers.
//!
//! It looks through a window of fixed size, so that no byte needs a check of its bounds, and
//! measures a run of letters or spaces with vector instructions, so that its length costs no
//! branch. Whatever it declines, `scan` reads.

use tepui_source::Names;

use super::scan::{byte_table, is_white_space, is_word};
use crate::token::TokenKind;

/// What the Rust compiler looks at with one vector instruction.
const CHUNK: usize = 16;

/// Text from some offset on, with room for white space and a token.
pub type Window = [u8; 4 * CHUNK];

/// What a byte says of the token that it starts or follows.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Class {
    /// That of a token which is just this byte.
    alone: TokenKind,
    /// The sets of the bytes that may change that, if they follow.
    joins: u8,
    /// The set that this byte is in.
    set: u8,
}

const EQUAL: u8 = 1;
/// A byte that can stand twice, as in `++`.
const DOUBLE: u8 = 1 << 1;
const DIGIT: u8 = 1 << 2;
/// After a `/`, it starts a comment.
const COMMENT: u8 = 1 << 3;
const BACKSLASH: u8 = 1 << 4;
const OTHER: u8 = 1 << 5;
const ANY: u8 = u8::MAX;

const fn class(alone: TokenKind, joins: u8, set: u8) -> Class {
    let joins = joins | BACKSLASH;
    Class { alone, joins, set }
}

static CLASSES: [Class; 256] = {
    use TokenKind::*;
    byte_table!(
        class(Stray, ANY, OTHER),
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => class(Identifier, ANY, OTHER),
        b'0'..=b'9' => class(Number, ANY, DIGIT),
        b'\\' => class(Stray, ANY, BACKSLASH),
        b'(' => class(LeftParen, 0, OTHER),
        b')' => class(RightParen, 0, OTHER),
        b'[' => class(LeftBracket, 0, OTHER),
        b']' => class(RightBracket, 0, OTHER),
        b'{' => class(LeftBrace, 0, OTHER),
        b'}' => class(RightBrace, 0, OTHER),
        b',' => class(Comma, 0, OTHER),
        b';' => class(Semicolon, 0, OTHER),
        b':' => class(Colon, 0, OTHER),
        b'?' => class(Question, 0, OTHER),
        b'~' => class(Tilde, 0, OTHER),
        b'.' => class(Dot, DIGIT, OTHER),
        b'=' => class(Equal, EQUAL, EQUAL),
        b'!' => class(Bang, EQUAL, OTHER),
        b'%' => class(Percent, EQUAL, OTHER),
        b'*' => class(Star, EQUAL, COMMENT),
        b'/' => class(Slash, EQUAL | COMMENT, COMMENT),
        b'+' => class(Plus, EQUAL | DOUBLE, DOUBLE),
        b'-' => class(Minus, EQUAL | DOUBLE, DOUBLE),
        b'<' => class(Less, EQUAL | DOUBLE, DOUBLE),
        b'>' => class(Greater, EQUAL | DOUBLE, DOUBLE),
        b'&' => class(Amp, EQUAL | DOUBLE, DOUBLE),
        b'|' => class(Pipe, EQUAL | DOUBLE, DOUBLE),
        b'^' => class(Caret, EQUAL | DOUBLE, DOUBLE),
    )
};

/// A token that no comment or line continuation touches.
pub enum Quick<'a> {
    Punctuation(TokenKind),
    /// An identifier: the bytes from its start on, and its length.
    Word(&'a [u8; Names::SHORT], usize),
    Declined,
}

/// Where the white space at the start of a window ends. It counts no further than `2 * CHUNK`.
#[inline(always)]
pub fn space_length(window: &Window) -> usize {
    // Tokens are mostly one space apart or none, and a branch would often guess wrong.
    let length = usize::from(window[0] == b' ');
    if window[length] > b' ' {
        return length;
    }
    match run_length(chunk_at(window, 0), is_white_space) {
        CHUNK => CHUNK + run_length(chunk_at(window, CHUNK), is_white_space),
        length => length,
    }
}

/// The token at `start`, which is at most `2 * CHUNK`.
#[inline(always)]
pub fn token(window: &Window, start: usize) -> Quick<'_> {
    let chunk = chunk_at(window, start);
    let class = CLASSES[usize::from(chunk[0])];
    if class.joins & CLASSES[usize::from(chunk[1])].set == 0 {
        return Quick::Punctuation(class.alone);
    } else if class.alone != TokenKind::Identifier {
        return Quick::Declined;
    }
    let length = run_length(chunk, is_word);
    match chunk.get(length) {
        None | Some(b'\\') => Quick::Declined,
        Some(_) => Quick::Word(chunk, length),
    }
}

#[inline(always)]
fn chunk_at(window: &Window, start: usize) -> &[u8; CHUNK] {
    let rest = &window[start.min(2 * CHUNK)..];
    rest.first_chunk().unwrap_or(&[0; CHUNK])
}

#[inline(always)]
fn run_length(chunk: &[u8; CHUNK], test: impl Fn(u8) -> bool) -> usize {
    let mut stops = [0; CHUNK];
    for (stop, &byte) in stops.iter_mut().zip(chunk) {
        *stop = if test(byte) { 0 } else { u8::MAX };
    }
    u128::from_le_bytes(stops).trailing_zeros() as usize / 8
}

#[cfg(test)]
mod tests {
    use super::super::scan::scan;
    use super::*;

    #[test]
    fn it_agrees_with_the_scanner_on_every_pair_of_bytes() {
        for (first, second) in (0..=u8::MAX).flat_map(|a| (0..=u8::MAX).map(move |b| (a, b))) {
            let mut window = [b' '; 4 * CHUNK];
            (window[0], window[1]) = (first, second);
            let found = match token(&window, 0) {
                Quick::Punctuation(kind) => (kind, 1),
                Quick::Word(_, length) => (TokenKind::Identifier, length),
                Quick::Declined => continue,
            };
            assert_eq!(found, scan(&window, 0), "{first} {second}");
            assert_ne!(window[found.1], b'\\');
            assert!(!matches!(&window[..2], b"//" | b"/*"));
        }
    }
}
