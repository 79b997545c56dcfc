//! Makes tokens of one file, in place: line ends and continuations are dealt with as they come.

use std::sync::Arc;

use memchr::{memchr, memchr2};
use tepui_source::{Location, Name, Names, Span};

use super::limits::{MAX_JOINED_LENGTH, MAX_TOKENS};
use super::macros::Macros;
use super::quick::{self, Quick};
use super::scan::{byte_at, is_blank, scan, skip_white_space};
use crate::token::{Token, TokenFlags, TokenKind};

#[derive(Default)]
pub struct Lexer {
    pub text: Arc<str>,
    /// The offset of the first byte that has not been read.
    pub offset: usize,
    /// The location of the first byte.
    start: Location,
    /// Whether a backslash at the end of a `//` comment takes in the next line.
    pub continues_comments: bool,
    /// What ended the file early.
    pub fault: Option<(Span, &'static str)>,
}

impl Lexer {
    pub fn new(text: Arc<str>, start: Location, continues_comments: bool) -> Lexer {
        Lexer {
            text,
            offset: 0,
            start,
            continues_comments,
            fault: None,
        }
    }

    #[inline(always)]
    pub fn span(&self, start: usize, end: usize) -> Span {
        let location = |offset| Location(self.start.0 + offset as u32);
        Span::new(location(start), location(end))
    }

    /// The next token, on whatever line.
    #[inline(always)]
    pub fn next(&mut self, names: &mut Names) -> Token {
        let flags = self.skip_space::<true>();
        if self.offset >= self.text.len() {
            return self.end();
        }
        self.token(flags, names)
    }

    /// Appends tokens for as long as they need no more than scanning, which is true of most. Stops
    /// before a comment, a directive, a possible macro, a line continuation or a fault.
    #[inline(never)]
    pub fn copy_plain(&mut self, names: &mut Names, macros: &Macros, tokens: &mut Vec<Token>) {
        while tokens.len() < MAX_TOKENS {
            self.copy_quick(names, macros, tokens);
            match self.plain_token(names, macros) {
                Some(token) => tokens.push(token),
                None => break,
            }
        }
    }

    /// The part of [`Self::copy_plain`] that takes the short cut.
    #[inline(never)]
    fn copy_quick(&mut self, names: &mut Names, macros: &Macros, tokens: &mut Vec<Token>) {
        // No token is shorter than a byte, so this keeps to the limit.
        let end = self.offset + (MAX_TOKENS - tokens.len());
        let mut rest = &self.text.as_bytes()[self.offset..end.min(self.text.len())];
        let mut location = self.start.0 + self.offset as u32;
        while let Some(window) = rest.first_chunk() {
            let space = quick::space_length(window);
            let (kind, name, length) = match quick::token(window, space) {
                Quick::Punctuation(kind) => (kind, Name::NONE, 1),
                Quick::Word(bytes, length) => {
                    let start = (location - self.start.0) as usize + space;
                    let name = names.intern_short(bytes, length, || &self.text[start..][..length]);
                    if !macros.is_plain(name, bytes) {
                        break;
                    }
                    (TokenKind::Identifier, name, length)
                }
                Quick::Declined => break,
            };
            let start = location + space as u32;
            location = start + length as u32;
            let mut flags = TokenFlags::empty();
            flags.set(TokenFlags::SPACED, space > 0);
            tokens.push(Token {
                kind,
                flags,
                name,
                span: Span::new(Location(start), Location(location)),
            });
            rest = &rest[space + length..];
        }
        self.offset = (location - self.start.0) as usize;
    }

    /// Reads the next token, if it is one for [`Self::copy_plain`].
    #[inline(always)]
    fn plain_token(&mut self, names: &mut Names, macros: &Macros) -> Option<Token> {
        use TokenKind::{Hash, HashHash, Slash, Stray, String};
        let bytes = self.text.as_bytes();
        let start = skip_white_space(bytes, self.offset);
        let (kind, end) = (start < bytes.len()).then(|| scan(bytes, start))?;
        let next = byte_at(bytes, end);
        if matches!(kind, Hash | HashHash | Stray | String)
            || (kind == Slash && matches!(next, b'/' | b'*'))
            || next == b'\\'
        {
            return None;
        }
        let name = name_of(kind, &self.text, start, end, names);
        if !macros.is_plain(name, &bytes[start..]) {
            return None;
        }
        let mut flags = TokenFlags::empty();
        flags.set(TokenFlags::SPACED, start > self.offset);
        self.offset = end;
        let span = self.span(start, end);
        Some(Token {
            kind,
            flags,
            name,
            span,
        })
    }

    /// The next token of this line, or an end. The line end itself stays unread.
    pub fn next_in_line(&mut self, names: &mut Names) -> Token {
        let flags = self.skip_space::<false>();
        match self.text.as_bytes().get(self.offset) {
            None | Some(b'\n' | b'\r') => self.end(),
            Some(_) => self.token(flags, names),
        }
    }

    /// Whether the next token, on whatever line, is `(`.
    pub fn is_before_parenthesis(&mut self) -> bool {
        let offset = self.offset;
        self.skip_space::<true>();
        let next = byte_at(self.text.as_bytes(), self.offset);
        self.offset = offset;
        next == b'('
    }

    /// Reads `"path"` or `<path>`: the path, whether it is in angle brackets, and its span.
    pub fn header_name(&mut self) -> Option<(String, bool, Span)> {
        self.skip_space::<false>();
        let start = self.offset;
        let bytes = self.text.as_bytes();
        let close = match byte_at(bytes, start) {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let end = start + 1 + memchr::memchr3(close, b'\n', b'\r', &bytes[start + 1..])?;
        if bytes[end] != close {
            return None;
        }
        self.offset = end + 1;
        let path = self.text[start + 1..end].to_owned();
        Some((path, close == b'>', self.span(start, end + 1)))
    }

    /// The offset of the next line, when all of this one has been read.
    pub fn next_line_offset(&self) -> usize {
        self.offset + line_end_length(self.text.as_bytes(), self.offset)
    }

    fn end(&self) -> Token {
        let span = self.span(self.offset, self.offset);
        Token::new(TokenKind::End, Name::NONE, span)
    }

    #[inline(always)]
    fn token(&mut self, flags: TokenFlags, names: &mut Names) -> Token {
        let start = self.offset;
        let window = self.text.as_bytes()[start..].first_chunk();
        let (kind, name) = match window.map_or(Quick::Declined, |window| quick::token(window, 0)) {
            Quick::Punctuation(kind) => {
                self.offset += 1;
                (kind, Name::NONE)
            }
            Quick::Word(bytes, length) => {
                self.offset += length;
                let text = || &self.text[start..][..length];
                (
                    TokenKind::Identifier,
                    names.intern_short(bytes, length, text),
                )
            }
            Quick::Declined => self.any_token(names),
        };
        Token {
            kind,
            flags,
            name,
            span: self.span(start, self.offset),
        }
    }

    #[inline(never)]
    fn any_token(&mut self, names: &mut Names) -> (TokenKind, Name) {
        let start = self.offset;
        let (kind, end) = scan(self.text.as_bytes(), start);
        self.offset = end;
        if byte_at(self.text.as_bytes(), end) == b'\\' {
            self.continued_token(start, names)
        } else {
            (kind, name_of(kind, &self.text, start, end, names))
        }
    }

    /// Extends the token from `start` to the offset with what follows line continuations.
    #[cold]
    fn continued_token(&mut self, start: usize, names: &mut Names) -> (TokenKind, Name) {
        let mut joined = self.text[start..self.offset].to_owned();
        loop {
            let next = skip_continuations(self.text.as_bytes(), self.offset);
            let byte = byte_at(self.text.as_bytes(), next);
            if !byte.is_ascii_graphic() || byte == b'"' {
                break;
            }
            joined.push(char::from(byte));
            if scan(joined.as_bytes(), 0).1 < joined.len() {
                joined.pop();
                break;
            }
            self.offset = next + 1;
            if joined.len() > MAX_JOINED_LENGTH {
                self.fail(start, "this token is too long to be continued over lines");
            }
        }
        let (kind, end) = scan(joined.as_bytes(), 0);
        (kind, name_of(kind, &joined, 0, end, names))
    }

    /// Passes white space and comments, and says what that makes of the next token.
    #[inline(always)]
    fn skip_space<const OVER_LINES: bool>(&mut self) -> TokenFlags {
        let mut flags = TokenFlags::empty();
        flags.set(TokenFlags::LINE_START, self.offset == 0);
        loop {
            let bytes = self.text.as_bytes();
            let mut offset = self.offset;
            let byte = loop {
                let byte = byte_at(bytes, offset);
                if byte > b' ' {
                    break byte;
                } else if is_blank(byte) {
                    flags |= TokenFlags::SPACED;
                } else if OVER_LINES && matches!(byte, b'\n' | b'\r') {
                    flags |= TokenFlags::SPACED | TokenFlags::LINE_START;
                } else {
                    break byte;
                }
                offset += 1;
            };
            self.offset = offset;
            match byte {
                b'/' if self.skip_comment() => flags |= TokenFlags::SPACED,
                b'\\' if self.skip_continuation() => {}
                _ => return flags,
            }
        }
    }

    #[cold]
    fn skip_continuation(&mut self) -> bool {
        let start = self.offset;
        self.offset = skip_continuations(self.text.as_bytes(), start);
        self.offset > start
    }

    /// At a `/`: passes the comment that it starts, if it starts one.
    pub fn skip_comment(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        let second = skip_continuations(bytes, self.offset + 1);
        match byte_at(bytes, second) {
            b'/' => self.offset = line_comment_end(bytes, second, self.continues_comments),
            b'*' => match block_comment_end(bytes, second + 1) {
                Some(end) => self.offset = end,
                None => self.fail(self.offset, "this comment has no `*/`"),
            },
            _ => return false,
        }
        true
    }

    #[cold]
    fn fail(&mut self, start: usize, message: &'static str) {
        self.fault = Some((self.span(start, start + 1), message));
        self.offset = self.text.len();
    }
}

/// The [`Token::name`] of the token between `start` and `end`.
#[inline(always)]
pub fn name_of(kind: TokenKind, text: &str, start: usize, end: usize, names: &mut Names) -> Name {
    match kind {
        TokenKind::Identifier | TokenKind::Number | TokenKind::Stray => {
            names.intern_part(text, start..end)
        }
        TokenKind::String => names.intern(&text[start + 1..end - 1]),
        _ => Name::NONE,
    }
}

fn line_end_length(bytes: &[u8], offset: usize) -> usize {
    match (byte_at(bytes, offset), byte_at(bytes, offset + 1)) {
        (b'\r', b'\n') => 2,
        (b'\r' | b'\n', _) => 1,
        _ => 0,
    }
}

fn skip_continuations(bytes: &[u8], mut offset: usize) -> usize {
    while byte_at(bytes, offset) == b'\\' {
        match line_end_length(bytes, offset + 1) {
            0 => break,
            length => offset += 1 + length,
        }
    }
    offset
}

fn line_comment_end(bytes: &[u8], mut offset: usize, continues: bool) -> usize {
    while let Some(distance) = memchr2(b'\n', b'\r', &bytes[offset..]) {
        let end = offset + distance;
        if !continues || bytes[end - 1] != b'\\' {
            return end;
        }
        offset = end + line_end_length(bytes, end);
    }
    bytes.len()
}

fn block_comment_end(bytes: &[u8], mut offset: usize) -> Option<usize> {
    loop {
        offset += memchr(b'*', &bytes[offset..])? + 1;
        offset = skip_continuations(bytes, offset);
        if byte_at(bytes, offset) == b'/' {
            return Some(offset + 1);
        }
    }
}
