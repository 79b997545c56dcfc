//! Replaces macros, by the rules of C.
//!
//! What a macro expands to is pushed on a stack of pending tokens, which is read before the
//! files. To expand a list by itself, such as an argument, it is pushed on top of an end token.
//! Only that recurses, and only as deep as arguments nest.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};
use tepui_source::{Diagnostic, Location, Name, Span};

use super::lexer::name_of;
use super::limits::{MAX_JOINED_LENGTH, MAX_MACRO_DEPTH, MAX_NESTING};
use super::macros::Meaning;
use super::reader::Preprocessor;
use super::scan::scan;
use crate::token::{Token, TokenFlags, TokenKind};

const END: Token = Token::new(TokenKind::End, Name::NONE, Span::NONE);

/// A macro whose tokens are being read.
struct Active {
    definition: usize,
    /// The length of the pending stack below its tokens.
    floor: usize,
}

/// Ranges of [`Expander::scratch`].
struct Argument {
    written: Range<usize>,
    /// Made when the body first needs it.
    expanded: Option<Range<usize>>,
}

type Arguments = SmallVec<[Argument; 4]>;

#[derive(Default)]
pub struct Expander {
    /// The next token is last.
    pending: Vec<Token>,
    active: Vec<Active>,
    /// The arguments of the macros that are being replaced, as a stack.
    scratch: Vec<Token>,
    nesting: usize,
    /// `defined` is an operator.
    in_condition: bool,
    stopped: bool,
}

impl Expander {
    pub fn stop(&mut self) {
        self.pending.clear();
        self.active.clear();
        self.stopped = true;
    }

    /// Whether the next token comes from a file.
    pub fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    pub fn has_stopped(&self) -> bool {
        self.stopped
    }
}

impl Preprocessor<'_> {
    #[inline]
    pub(super) fn next_unexpanded(&mut self) -> Token {
        while let Some(active) = self.expander.active.last()
            && active.floor == self.expander.pending.len()
        {
            self.macros.definitions[active.definition].is_active = false;
            self.expander.active.pop();
        }
        match self.expander.pending.pop() {
            Some(token) => token,
            None => self.next_from_files(),
        }
    }

    /// Expands an identifier that has just been read, and says whether that used it up.
    #[inline(always)]
    pub(super) fn expand(&mut self, token: &mut Token) -> bool {
        match self.macros.meaning(token.name, self.names) {
            Meaning::Plain => false,
            Meaning::Macro(index) => self.expand_macro(token, index as usize),
            Meaning::Reserved => {
                if let Some(predefined) = self.predefined(token.name) {
                    let flags = token.flags;
                    *token = self.predefined_token(predefined, token.span);
                    token.flags = flags;
                }
                false
            }
        }
    }

    /// Expands a directive's line in place.
    pub(super) fn expand_line(&mut self, line: &mut Vec<Token>) {
        let end = line.pop().unwrap_or(END);
        let start = self.expander.scratch.len();
        self.expander.scratch.append(line);
        let expanded = self.expand_list(start..self.expander.scratch.len());
        line.extend_from_slice(&self.expander.scratch[expanded]);
        line.push(end);
        self.expander.scratch.truncate(start);
    }

    /// Like [`expand_line`](Self::expand_line), and replaces each `defined` by 0 or 1.
    pub(super) fn expand_condition(&mut self, line: &mut Vec<Token>) {
        self.expander.in_condition = true;
        self.expand_line(line);
        self.expander.in_condition = false;
    }

    /// Expands a range of the scratch stack by itself, into another range of it.
    fn expand_list(&mut self, list: Range<usize>) -> Range<usize> {
        let Some(last) = self.expander.scratch[list.clone()].last().copied() else {
            return list;
        };
        if self.expander.nesting >= MAX_NESTING {
            let message = format!("macro arguments are nested more than {MAX_NESTING} deep");
            self.stop(last.span, message);
        }
        if !self.spend(list.len(), last.span) {
            return 0..0;
        }
        let expander = &mut self.expander;
        let span = Span::new(last.span.end, last.span.end);
        expander.pending.push(Token { span, ..END });
        expander.pending.extend(expander.scratch[list].iter().rev());
        expander.nesting += 1;
        let start = expander.scratch.len();
        loop {
            let mut token = self.next_unexpanded();
            let kind = token.kind;
            match kind {
                TokenKind::End => break,
                _ if self.expander.in_condition && self.word(token) == "defined" => {
                    token = self.read_defined(token.span);
                }
                TokenKind::Identifier if self.expand(&mut token) => continue,
                _ => {}
            }
            self.expander.scratch.push(token);
        }
        self.expander.nesting -= 1;
        start..self.expander.scratch.len()
    }

    /// Reads the operand of `defined`.
    fn read_defined(&mut self, span: Span) -> Token {
        let is_enclosed = self.take_pending(TokenKind::LeftParen).is_some();
        let name = self.take_pending(TokenKind::Identifier);
        if name.is_none() {
            self.error(span, "`defined` needs a macro's name");
        } else if is_enclosed && self.take_pending(TokenKind::RightParen).is_none() {
            self.error(span, "this `defined` lacks its `)`");
        }
        let is_defined = name.is_some_and(|token| self.is_defined(token.name));
        self.number_token(is_defined.into(), span)
    }

    fn take_pending(&mut self, kind: TokenKind) -> Option<Token> {
        (self.expander.pending.last()?.kind == kind).then(|| self.next_unexpanded())
    }

    #[inline(never)]
    fn expand_macro(&mut self, name: &mut Token, index: usize) -> bool {
        let definition = &self.macros.definitions[index];
        if definition.is_active || name.flags.contains(TokenFlags::NO_EXPAND) {
            name.flags |= TokenFlags::NO_EXPAND;
            return false;
        }
        if definition.parameters.is_none() {
            self.replace(*name, index, &[]);
            return true;
        }
        let is_called = match self.expander.pending.last() {
            Some(next) => next.kind == TokenKind::LeftParen,
            None => self.file.lexer.is_before_parenthesis(),
        };
        if is_called {
            let start = self.expander.scratch.len();
            if let Some(mut arguments) = self.read_arguments(*name)
                && self.check_argument_count(*name, index, &arguments)
            {
                self.expand_arguments(index, &mut arguments);
                self.replace(*name, index, &arguments);
            }
            self.expander.scratch.truncate(start);
        }
        is_called
    }

    /// Reads from `(` to its `)`.
    fn read_arguments(&mut self, name: Token) -> Option<Arguments> {
        let empty_at = |start| Argument {
            written: start..start,
            expanded: None,
        };
        self.next_unexpanded();
        let mut arguments: Arguments = smallvec![];
        let mut argument = empty_at(self.expander.scratch.len());
        let mut depth = 0usize;
        loop {
            let mut token = self.next_unexpanded();
            self.spend(1, name.span);
            match token.kind {
                TokenKind::End => {
                    let message = format!("this use of {} lacks its `)`", self.describe(name));
                    self.error(name.span, message);
                    self.expander.pending.push(token);
                    return None;
                }
                TokenKind::RightParen if depth == 0 => {
                    arguments.push(argument);
                    return Some(arguments);
                }
                TokenKind::Comma if depth == 0 => {
                    let next = empty_at(argument.written.end);
                    arguments.push(std::mem::replace(&mut argument, next));
                    continue;
                }
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                // The macro may have ended by the time that the argument is expanded.
                TokenKind::Identifier if self.is_active(token.name) => {
                    token.flags |= TokenFlags::NO_EXPAND;
                }
                _ => {}
            }
            self.expander.scratch.push(token);
            argument.written.end += 1;
        }
    }

    fn is_active(&self, name: Name) -> bool {
        match self.macros.meaning(name, self.names) {
            Meaning::Macro(index) => self.macros.definitions[index as usize].is_active,
            _ => false,
        }
    }

    fn check_argument_count(&mut self, name: Token, index: usize, arguments: &[Argument]) -> bool {
        let definition = &self.macros.definitions[index];
        let expected = definition.parameters.as_ref().map_or(0, SmallVec::len);
        let given = match arguments {
            [only] if only.written.is_empty() && expected != 1 => 0,
            _ => arguments.len(),
        };
        if given != expected {
            let plural = if expected == 1 { "" } else { "s" };
            let shown = self.describe(name);
            let message = format!("{shown} takes {expected} argument{plural}, not {given}");
            let error = Diagnostic::error(name.span, message);
            self.report(error.with_label(definition.span, "it is defined here"));
        }
        given == expected
    }

    /// Expands the arguments that the body uses other than beside a `##`.
    fn expand_arguments(&mut self, index: usize, arguments: &mut [Argument]) {
        let body = self.macros.definitions[index].body.clone();
        for position in body.clone() {
            let token = self.macros.bodies[position];
            if token.flags.contains(TokenFlags::PARAMETER) && !self.is_pasted(position, &body) {
                let argument = &mut arguments[token.name.index()];
                if argument.expanded.is_none() {
                    argument.expanded = Some(self.expand_list(argument.written.clone()));
                }
            }
        }
    }

    fn is_pasted(&self, position: usize, body: &Range<usize>) -> bool {
        let beside = position.saturating_sub(1).max(body.start)..(position + 2).min(body.end);
        let mut tokens = self.macros.bodies[beside].iter();
        tokens.any(|token| token.kind == TokenKind::HashHash) || self.is_quoted(position, body)
    }

    /// Whether this is a parameter after a `#`, which glslc takes as C does.
    fn is_quoted(&self, position: usize, body: &Range<usize>) -> bool {
        position > body.start
            && position < body.end
            && self.macros.bodies[position - 1].kind == TokenKind::Hash
            && self.macros.bodies[position]
                .flags
                .contains(TokenFlags::PARAMETER)
    }

    /// Pushes a string of an argument as it was written. `None` if reading has stopped.
    fn push_quoted(&mut self, tokens: Range<usize>, parameter: Token) -> Option<()> {
        let text = self.spell(&self.expander.scratch[tokens]);
        self.spend(text.len(), parameter.span).then_some(())?;
        let name = self
            .names
            .intern(&text.replace('\\', "\\\\").replace('"', "\\\""));
        self.expander
            .pending
            .push(Token::new(TokenKind::String, name, parameter.span));
        Some(())
    }

    /// Pushes a macro's body, with its arguments in place.
    fn replace(&mut self, name: Token, index: usize, arguments: &[Argument]) {
        let definition = &self.macros.definitions[index];
        let (body, body_span) = (definition.body.clone(), definition.body_span);
        if self.expander.active.len() >= MAX_MACRO_DEPTH {
            let message = format!("macros are nested more than {MAX_MACRO_DEPTH} deep");
            return self.stop(name.span, message);
        }
        let Some(start) = self
            .sources
            .add_expansion(definition.span, body_span, name.span)
        else {
            return self.stop_out_of_locations(name.span);
        };
        if !self.spend(body.len() + 2, name.span) {
            return;
        }
        let floor = self.expander.pending.len();
        let shift = start.0 - body_span.start.0;
        if self.push_body(body, shift, arguments).is_none() {
            return;
        }
        let tokens = &mut self.expander.pending[floor..];
        if let Some(first) = tokens.first_mut() {
            let is_spaced = name.flags.contains(TokenFlags::SPACED);
            first.flags.set(TokenFlags::SPACED, is_spaced);
        }
        tokens.reverse();
        self.macros.definitions[index].is_active = true;
        self.expander.active.push(Active {
            definition: index,
            floor,
        });
    }

    /// Pushes the tokens in reading order, `shift` locations on. `None` if reading has stopped.
    fn push_body(&mut self, body: Range<usize>, shift: u32, arguments: &[Argument]) -> Option<()> {
        let moved = |location: Location| Location(location.0 + shift);
        // Where the last operand starts, and the `##` that waits for the next.
        let mut operand = self.expander.pending.len();
        let mut paste = None;
        for position in body.clone() {
            let mut token = self.macros.bodies[position];
            token.span = Span::new(moved(token.span.start), moved(token.span.end));
            if token.kind == TokenKind::HashHash {
                paste = Some(token.span);
                continue;
            }
            let start = self.expander.pending.len();
            if self.is_quoted(position + 1, &body) {
                continue;
            } else if self.is_quoted(position, &body) {
                self.push_quoted(arguments[token.name.index()].written.clone(), token)?;
            } else if token.flags.contains(TokenFlags::PARAMETER) {
                let argument = &arguments[token.name.index()];
                let expanded = argument.expanded.clone();
                let expanded = expanded.filter(|_| !self.is_pasted(position, &body));
                self.push_argument(expanded.unwrap_or(argument.written.clone()), token)?;
            } else {
                self.expander.pending.push(token);
            }
            match paste.take() {
                // Beside an empty argument, `##` does nothing.
                Some(_) if operand == start || start == self.expander.pending.len() => {}
                Some(span) => self.paste(start, span)?,
                None => operand = start,
            }
        }
        Some(())
    }

    fn push_argument(&mut self, tokens: Range<usize>, parameter: Token) -> Option<()> {
        self.spend(tokens.len(), parameter.span).then_some(())?;
        let Expander {
            pending, scratch, ..
        } = &mut self.expander;
        let start = pending.len();
        pending.extend_from_slice(&scratch[tokens]);
        if let Some(first) = pending.get_mut(start) {
            let is_spaced = parameter.flags.contains(TokenFlags::SPACED);
            first.flags.set(TokenFlags::SPACED, is_spaced);
        }
        Some(())
    }

    /// Joins the pending token at `right` to the one before it. `None` if reading has stopped.
    fn paste(&mut self, right: usize, span: Span) -> Option<()> {
        let pair = [right - 1, right].map(|position| self.expander.pending[position]);
        let text = pair.map(|token| token.text(self.names)).concat();
        if text.len() > MAX_JOINED_LENGTH {
            let message = format!("`##` makes a token of more than {MAX_JOINED_LENGTH} bytes");
            self.stop(span, message);
        }
        self.spend(text.len() / 8, span).then_some(())?;
        let has_string = pair.iter().any(|token| token.kind == TokenKind::String);
        let scanned = (!has_string).then(|| scan(text.as_bytes(), 0));
        let Some((kind, end)) = scanned.filter(|&(_, end)| end == text.len()) else {
            let [left, right] = pair.map(|token| self.describe(token));
            self.error(
                span,
                format!("{left} and {right} do not join into one token"),
            );
            return (!self.has_stopped()).then_some(());
        };
        self.expander.pending.remove(right);
        self.expander.pending[right - 1] = Token {
            kind,
            flags: pair[0].flags & TokenFlags::SPACED,
            name: name_of(kind, &text, 0, end, self.names),
            span,
        };
        Some(())
    }
}
