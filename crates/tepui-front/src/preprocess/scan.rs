//! The shape of tokens: which one starts at a byte, and where it ends.
//!
//! Every prefix of a token but a string is a token too, which lets the lexer join one across a
//! line continuation byte by byte.

use crate::token::TokenKind;

/// An array with an entry for each byte.
macro_rules! byte_table {
    ($default:expr, $($bytes:pat => $entry:expr),+ $(,)?) => {{
        let mut table = [$default; 256];
        let mut index = 0;
        while index < table.len() {
            table[index] = match index as u8 {
                $($bytes => $entry,)+
                _ => $default,
            };
            index += 1;
        }
        table
    }};
}

pub(super) use byte_table;

/// Most tokens are known by their first byte, and a table spares them a jump.
static KIND_BY_FIRST_BYTE: [Option<TokenKind>; 256] = byte_table!(
    None,
    b'a'..=b'z' | b'A'..=b'Z' | b'_' => Some(TokenKind::Identifier),
    b'(' => Some(TokenKind::LeftParen),
    b')' => Some(TokenKind::RightParen),
    b'[' => Some(TokenKind::LeftBracket),
    b']' => Some(TokenKind::RightBracket),
    b'{' => Some(TokenKind::LeftBrace),
    b'}' => Some(TokenKind::RightBrace),
    b',' => Some(TokenKind::Comma),
    b';' => Some(TokenKind::Semicolon),
    b':' => Some(TokenKind::Colon),
    b'?' => Some(TokenKind::Question),
    b'~' => Some(TokenKind::Tilde),
);

/// The byte at `index`, or 0 past the end.
#[inline(always)]
pub fn byte_at(bytes: &[u8], index: usize) -> u8 {
    bytes.get(index).copied().unwrap_or(0)
}

/// White space other than a line end.
#[inline(always)]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)
}

/// Blanks and line ends. Like [`is_word`], it has no branch, so that it can test a vector of bytes.
#[inline(always)]
pub fn is_white_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

#[inline(always)]
pub fn is_word(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (byte == b'_')
}

#[inline(always)]
fn skip_while(bytes: &[u8], mut index: usize, test: impl Fn(u8) -> bool) -> usize {
    while index < bytes.len() && test(bytes[index]) {
        index += 1;
    }
    index
}

#[inline(always)]
fn skip_word(bytes: &[u8], index: usize) -> usize {
    static IS_WORD: [bool; 256] =
        byte_table!(false, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => true);
    skip_while(bytes, index, |byte| IS_WORD[usize::from(byte)])
}

#[inline(always)]
pub fn skip_white_space(bytes: &[u8], index: usize) -> usize {
    skip_while(bytes, index, is_white_space)
}

/// The kind and the end of the token at `start`, which is neither white space nor a comment.
#[inline(always)]
pub fn scan(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    match KIND_BY_FIRST_BYTE[usize::from(bytes[start])] {
        Some(TokenKind::Identifier) => (TokenKind::Identifier, skip_word(bytes, start + 1)),
        Some(kind) => (kind, start + 1),
        None => scan_further(bytes, start),
    }
}

/// Scans a token whose first byte does not tell all.
#[inline(always)]
fn scan_further(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    match (bytes[start], byte_at(bytes, start + 1)) {
        (b'0'..=b'9', _) | (b'.', b'0'..=b'9') => (TokenKind::Number, number_end(bytes, start)),
        (b'.', _) => (TokenKind::Dot, start + 1),
        (b'"', _) => string(bytes, start),
        // A run of characters outside ASCII is one fault, and ends on a character's boundary.
        (0x80.., _) => (
            TokenKind::Stray,
            skip_while(bytes, start, |byte| !byte.is_ascii()),
        ),
        (first, _) => {
            let (kind, length) = operator(first, &bytes[start + 1..]);
            (kind, start + length)
        }
    }
}

#[inline(always)]
fn operator(first: u8, rest: &[u8]) -> (TokenKind, usize) {
    use TokenKind::*;
    match (first, byte_at(rest, 0)) {
        (b'+', b'+') => (PlusPlus, 2),
        (b'+', b'=') => (PlusEqual, 2),
        (b'+', _) => (Plus, 1),
        (b'-', b'-') => (MinusMinus, 2),
        (b'-', b'=') => (MinusEqual, 2),
        (b'-', _) => (Minus, 1),
        (b'*', b'=') => (StarEqual, 2),
        (b'*', _) => (Star, 1),
        (b'/', b'=') => (SlashEqual, 2),
        (b'/', _) => (Slash, 1),
        (b'%', b'=') => (PercentEqual, 2),
        (b'%', _) => (Percent, 1),
        (b'=', b'=') => (EqualEqual, 2),
        (b'=', _) => (Equal, 1),
        (b'!', b'=') => (BangEqual, 2),
        (b'!', _) => (Bang, 1),
        (b'&', b'&') => (AmpAmp, 2),
        (b'&', b'=') => (AmpEqual, 2),
        (b'&', _) => (Amp, 1),
        (b'|', b'|') => (PipePipe, 2),
        (b'|', b'=') => (PipeEqual, 2),
        (b'|', _) => (Pipe, 1),
        (b'^', b'^') => (CaretCaret, 2),
        (b'^', b'=') => (CaretEqual, 2),
        (b'^', _) => (Caret, 1),
        (b'<', b'<') if byte_at(rest, 1) == b'=' => (ShiftLeftEqual, 3),
        (b'<', b'<') => (ShiftLeft, 2),
        (b'<', b'=') => (LessEqual, 2),
        (b'<', _) => (Less, 1),
        (b'>', b'>') if byte_at(rest, 1) == b'=' => (ShiftRightEqual, 3),
        (b'>', b'>') => (ShiftRight, 2),
        (b'>', b'=') => (GreaterEqual, 2),
        (b'>', _) => (Greater, 1),
        (b'#', b'#') => (HashHash, 2),
        (b'#', _) => (Hash, 1),
        _ => (Stray, 1),
    }
}

/// Unlike C's, a number has at most one point, so `1.0.xx` is a swizzle and `0xE+1` a sum.
fn number_end(bytes: &[u8], start: usize) -> usize {
    let digits = |index| skip_while(bytes, index, |byte| byte.is_ascii_digit());
    let mut end = digits(start);
    if byte_at(bytes, end) == b'.' {
        end = digits(end + 1);
    }
    if matches!(byte_at(bytes, end), b'e' | b'E') && matches!(byte_at(bytes, end + 1), b'+' | b'-')
    {
        end += 2;
    }
    skip_word(bytes, end)
}

/// A quote without its match on the line is a stray character.
#[cold]
fn string(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    let is_escaped = bytes[..start].ends_with(b"\\");
    let mut end = start + 1;
    loop {
        end += match bytes[end..] {
            [b'"', ..] => return (TokenKind::String, end + 1),
            [] | [b'\n' | b'\r', ..] => return (TokenKind::Stray, start + 1),
            // A path such as "C:\" ends its line, and there the backslash escapes nothing.
            [b'\\', b'"'] | [b'\\', b'"', b'\n' | b'\r', ..] => 1,
            // Else each escaped quote after a stray one would search the rest of the line again.
            [b'\\', b'"', ..] if is_escaped => return (TokenKind::Stray, start + 1),
            [b'\\', b'"' | b'\\', ..] => 2,
            _ => 1,
        };
    }
}
