//! Passes over dead text. Only `#` and `/` can matter there, so no other byte is looked at.

use memchr::memchr2;

use super::lexer::Lexer;
use super::scan::is_blank;

impl Lexer {
    /// Moves past the next `#` that starts a line. Without one, moves to the end and says so.
    pub fn skip_to_directive(&mut self) -> bool {
        // The end of the last comment, and whether its line has nothing else so far.
        let mut known = (self.offset, false);
        while let Some(distance) = memchr2(b'#', b'/', &self.text.as_bytes()[self.offset..]) {
            let found = self.offset + distance;
            let bytes = self.text.as_bytes();
            let is_first = starts_line(&bytes[known.0..found]).unwrap_or(known.1);
            self.offset = found;
            if bytes[found] == b'#' {
                self.offset += 1;
                if is_first {
                    return true;
                }
            } else if self.skip_comment() {
                known = (self.offset, is_first);
            } else {
                self.offset += 1;
            }
        }
        self.offset = self.text.len();
        false
    }
}

/// Whether what follows `before` is first in its line. `None` if all of `before` is blank.
fn starts_line(mut before: &[u8]) -> Option<bool> {
    loop {
        before = match before {
            [rest @ .., last] if is_blank(*last) => rest,
            [rest @ .., b'\\', b'\r', b'\n'] | [rest @ .., b'\\', b'\r' | b'\n'] => rest,
            [.., last] => return Some(matches!(last, b'\r' | b'\n')),
            [] => return None,
        };
    }
}
