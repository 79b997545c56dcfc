//! Splits the text into tokens, and steps through them.

use std::str::FromStr;

use super::{ParseError, Parsed};

const SIGILS: [char; 5] = ['%', '@', '$', '^', '\''];
const END_OF_LINE: &str = "\n";
const END_OF_TEXT: &str = "";

#[derive(Clone, Copy)]
struct Token<'t> {
    text: &'t str,
    line: usize,
    /// The position of the next token, which for a `{` is that after its `}`.
    after: usize,
}

/// A token is a word, a symbol such as `%uv.1`, a mark, or the end of a line or of the text.
pub(super) struct Tokens<'t> {
    all: Vec<Token<'t>>,
    position: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Tokens<'t> {
        let mut all: Vec<Token> = Vec::new();
        let mut open_braces = Vec::new();
        let mut rest = text.trim_start_matches('\u{feff}');
        let mut line = 1;
        loop {
            rest = rest.trim_start_matches([' ', '\t', '\r']);
            if rest.starts_with(';') {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
            }
            let (text, tail) = rest.split_at(token_length(rest));
            let after = all.len() + 1;
            all.push(Token { text, line, after });
            match text {
                END_OF_TEXT => return Tokens { all, position: 0 },
                END_OF_LINE => line += 1,
                "{" => open_braces.push(after - 1),
                "}" => {
                    if let Some(open) = open_braces.pop() {
                        all[open].after = after;
                    }
                }
                _ => {}
            }
            rest = tail;
        }
    }

    pub fn peek(&self) -> &'t str {
        self.all[self.position].text
    }

    pub fn advance(&mut self) -> &'t str {
        let text = self.peek();
        self.position = (self.position + 1).min(self.all.len() - 1);
        text
    }

    /// The tokens from here to the end of the enclosing braces, without what is in inner ones.
    pub fn siblings(&self) -> impl Iterator<Item = &'t str> + Clone {
        let first = self.all.get(self.position);
        std::iter::successors(first, |token| self.all.get(token.after))
            .map(|token| token.text)
            .take_while(|&text| text != "}")
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.take(|next| (next == text).then_some(())).is_some()
    }

    /// Takes the next token if `read` can make something of it.
    pub fn take<T>(&mut self, read: impl FnOnce(&'t str) -> Option<T>) -> Option<T> {
        let result = read(self.peek())?;
        self.advance();
        Some(result)
    }

    /// As [`Self::take`], where `what` must come.
    pub fn require<T>(&mut self, what: &str, read: impl FnOnce(&'t str) -> Option<T>) -> Parsed<T> {
        self.take(read).ok_or_else(|| self.expected(what))
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        match self.eat(text) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{text}`"))),
        }
    }

    pub fn number<T: FromStr>(&mut self) -> Parsed<T> {
        self.require("a number", |word| word.parse().ok())
    }

    pub fn symbol(&mut self, sigil: char) -> Parsed<&'t str> {
        let is_symbol = |text: &&str| text.len() > 1 && text.starts_with(sigil);
        self.take(|text| Some(text).filter(is_symbol))
            .ok_or_else(|| self.expected(&format!("a name that starts with `{sigil}`")))
    }

    /// Whether a statement ends here. The last in its braces needs no line of its own.
    pub fn is_at_end(&self) -> bool {
        matches!(self.peek(), END_OF_LINE | END_OF_TEXT | "}")
    }

    pub fn end_statement(&mut self) -> Parsed<()> {
        if !self.is_at_end() {
            return Err(self.expected("the end of the line"));
        }
        self.skip_lines();
        Ok(())
    }

    pub fn skip_lines(&mut self) {
        while self.eat(END_OF_LINE) {}
    }

    pub fn is_finished(&self) -> bool {
        self.peek() == END_OF_TEXT
    }

    pub fn error(&self, message: String) -> ParseError {
        let line = self.all[self.position].line;
        ParseError { line, message }
    }

    pub fn expected(&self, what: &str) -> ParseError {
        self.error(match self.peek() {
            END_OF_LINE => format!("expected {what} before the end of the line"),
            END_OF_TEXT => format!("expected {what} before the end of the text"),
            found => format!("expected {what}, found `{found}`"),
        })
    }
}

fn token_length(text: &str) -> usize {
    if text.starts_with("->") {
        return 2;
    }
    let name = text.strip_prefix(SIGILS).unwrap_or(text);
    let unquoted = unquote(name).map_or(name, |(_, rest)| rest);
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '+' | '-');
    match text.len() - unquoted.trim_start_matches(is_in_word).len() {
        0 => text.chars().next().map_or(0, char::len_utf8),
        length => length,
    }
}

/// What the quotes at the start of `text` hold, and the text after them.
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut chars = text.strip_prefix('"')?.chars();
    let mut name = String::new();
    loop {
        match chars.next() {
            None | Some('"') => return Some((name, chars.as_str())),
            Some('\\') => name.extend(chars.next()),
            Some(c) => name.push(c),
        }
    }
}

/// The name that a token stands for: `uv` for `%uv.1`, and the empty one for `%7`.
pub(super) fn name_of(token: &str) -> String {
    let text = token.strip_prefix(SIGILS).unwrap_or(token);
    match unquote(text) {
        Some((name, _)) => name,
        None if text.starts_with(|c: char| c.is_ascii_digit()) => String::new(),
        None => text.split('.').next().unwrap_or(text).into(),
    }
}
