//! The preprocessor's state, and the loop that reads its files as one stream of tokens.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use tepui_ir::Version;
use tepui_source::{Diagnostic, Diagnostics, FileId, Names, SourceMap, Span, decode};

use super::condition::Conditional;
use super::expand::Expander;
use super::lexer::Lexer;
use super::limits::{MAX_MACRO_WORK, MAX_SOURCE_BYTES, MAX_TOKENS};
use super::line::Presumed;
use super::macros::Macros;
use super::text::Echo;
use super::{Includer, Options, Preprocessed, Source};
use crate::token::{Token, TokenFlags, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Compile,
    /// `-E`, which passes on what only a compiler would refuse.
    Print,
}

#[derive(Default)]
pub struct OpenFile {
    pub lexer: Lexer,
    /// `None` before the first file, and once reading has stopped.
    pub id: Option<FileId>,
    /// Its `#if`s that have not ended.
    pub conditionals: Vec<Conditional>,
    pub presumed: Presumed,
}

pub struct Preprocessor<'a> {
    pub purpose: Purpose,
    pub options: &'a Options<'a>,
    pub includer: &'a mut dyn Includer,
    pub names: &'a mut Names,
    pub sources: &'a mut SourceMap,
    pub diagnostics: &'a mut Diagnostics,
    pub result: Preprocessed,

    pub file: OpenFile,
    pub outer_files: Vec<OpenFile>,
    pub macros: Macros,
    pub expander: Expander,
    /// The buffer for the tokens of a directive.
    pub line: Vec<Token>,

    pub included_names: FxHashSet<String>,
    /// The identities of the files that have said `#pragma once`.
    pub once_only: FxHashSet<String>,
    /// The version, unless it is only the default.
    pub stated_version: Option<Version>,
    /// The first `#pragma shader_stage`: the stage's name.
    pub stage_pragma: Option<Token>,
    /// `__FILE__` and `#line` deal in names, not only in numbers.
    pub has_file_names: bool,
    /// Whether macros may start with `GL_`, as a header of SPIR-V intrinsics needs.
    pub may_define_reserved: bool,
    /// A `#line` has given a name.
    pub has_renamed_file: bool,
    /// The directives that `-E` prints.
    pub echoes: Vec<Echo>,

    pub include_count: usize,
    source_bytes: usize,
    macro_work: usize,
}

impl<'a> Preprocessor<'a> {
    pub fn new(
        purpose: Purpose,
        options: &'a Options<'a>,
        includer: &'a mut dyn Includer,
        names: &'a mut Names,
        sources: &'a mut SourceMap,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Preprocessor {
            purpose,
            options,
            includer,
            names,
            sources,
            diagnostics,
            result: Preprocessed {
                tokens: Vec::new(),
                directives: Vec::new(),
                version: options.default_version,
                stage: options.forced_stage.or(options.default_stage),
                api: options.api,
                includes: Vec::new(),
            },
            file: OpenFile::default(),
            outer_files: Vec::new(),
            macros: Macros::default(),
            expander: Expander::default(),
            line: Vec::new(),
            included_names: FxHashSet::default(),
            once_only: FxHashSet::default(),
            stated_version: None,
            may_define_reserved: false,
            stage_pragma: None,
            has_file_names: options.spirv,
            has_renamed_file: false,
            echoes: Vec::new(),
            include_count: 0,
            source_bytes: 0,
            macro_work: 0,
        }
    }

    pub fn run(&mut self, source: Source<'_>) {
        self.open(source.name, source.bytes, Span::NONE);
        // Dense code has a token in three bytes; large files are mostly dead text.
        let room = (source.bytes.len() / 3).min(16_384);
        self.result.tokens.reserve(room + 32);
        self.read_version();
        self.define_from_options();
        let end = loop {
            if self.expander.is_idle() {
                let (lexer, tokens) = (&mut self.file.lexer, &mut self.result.tokens);
                lexer.copy_plain(self.names, &self.macros, tokens);
            }
            let mut token = self.next_unexpanded();
            let kind = token.kind;
            match kind {
                TokenKind::Identifier if self.expand(&mut token) => continue,
                TokenKind::End => break token,
                TokenKind::Stray | TokenKind::Hash | TokenKind::HashHash
                    if self.purpose == Purpose::Compile =>
                {
                    self.report_stray(token);
                    continue;
                }
                _ => self.result.tokens.push(token),
            }
            if self.result.tokens.len() > MAX_TOKENS {
                let message = format!("the shader has more than {MAX_TOKENS} tokens");
                self.stop(token.span, message);
            }
        };
        self.result.tokens.push(end);
    }

    /// The next token of the files, after obeying the directives before it.
    pub fn next_from_files(&mut self) -> Token {
        loop {
            let token = self.file.lexer.next(self.names);
            match token.kind {
                TokenKind::Hash if token.flags.contains(TokenFlags::LINE_START) => {
                    self.directive(token.span);
                }
                TokenKind::End if self.close() => {}
                _ => return token,
            }
        }
    }

    /// Goes on in another file, and returns to this one at its end.
    pub fn open(&mut self, name: &str, bytes: &[u8], included_at: Span) {
        if !self.count_bytes(bytes.len(), included_at) {
            return;
        }
        let Some(id) = self.sources.add_file(name, decode(bytes), included_at) else {
            return self.stop_out_of_locations(included_at);
        };
        let source = self.sources.file(id);
        let continues_comments = self.file.id.is_none() || self.file.lexer.continues_comments;
        let file = OpenFile {
            lexer: Lexer::new(source.text.clone(), source.start, continues_comments),
            id: Some(id),
            ..OpenFile::default()
        };
        let outer = std::mem::replace(&mut self.file, file);
        if outer.id.is_some() {
            self.outer_files.push(outer);
        }
    }

    /// Counts bytes against [`MAX_SOURCE_BYTES`], and says whether they fit.
    pub fn count_bytes(&mut self, bytes: usize, span: Span) -> bool {
        self.source_bytes += bytes;
        if self.source_bytes > MAX_SOURCE_BYTES {
            let megabytes = MAX_SOURCE_BYTES >> 20;
            let message = format!("the shader and its includes have more than {megabytes} MiB");
            self.stop(span, message);
        }
        !self.has_stopped()
    }

    pub fn stop_out_of_locations(&mut self, span: Span) {
        self.stop(span, "macros expand to more than 4 GiB of text");
    }

    /// Ends a file, and says whether there is one to return to.
    #[cold]
    fn close(&mut self) -> bool {
        let unclosed = std::mem::take(&mut self.file.conditionals);
        if let Some((span, message)) = self.file.lexer.fault.take() {
            self.diagnostics.error(span, message);
        } else {
            for conditional in unclosed {
                let message = "this conditional has no `#endif`";
                self.diagnostics.error(conditional.span, message);
            }
        }
        let Some(outer) = self.outer_files.pop() else {
            return false;
        };
        self.file = outer;
        true
    }

    /// The name under which the current file was found.
    pub fn file_name(&self) -> Arc<str> {
        let name = |id| self.sources.file(id).name.clone();
        self.file.id.map(name).unwrap_or_default()
    }

    /// Reports an error, after which nothing more is read or reported.
    #[cold]
    pub fn stop(&mut self, span: Span, message: impl Into<String>) {
        self.error(span, message);
        self.abandon_files();
    }

    fn abandon_files(&mut self) {
        self.file = OpenFile::default();
        self.outer_files.clear();
        self.expander.stop();
    }

    pub fn has_stopped(&self) -> bool {
        self.expander.has_stopped()
    }

    #[cold]
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.has_stopped() {
            self.diagnostics.report(diagnostic);
        }
        if self.diagnostics.is_full() {
            self.abandon_files();
        }
    }

    /// Counts tokens against [`MAX_MACRO_WORK`], and says whether they fit.
    #[inline]
    pub fn spend(&mut self, tokens: usize, span: Span) -> bool {
        self.macro_work += tokens;
        if self.macro_work > MAX_MACRO_WORK {
            let message = format!("macros expand to more than {MAX_MACRO_WORK} tokens");
            self.stop(span, message);
        }
        !self.has_stopped()
    }

    /// Whether a token that is no directive has been read.
    pub fn has_code(&self) -> bool {
        self.result.tokens.len() > self.result.directives.len()
    }

    /// How a message names a token.
    #[cold]
    pub fn describe(&self, token: Token) -> String {
        match token.kind {
            TokenKind::End => "the end of the line".into(),
            TokenKind::String => "a string".into(),
            _ => format!("`{}`", token.text(self.names)),
        }
    }

    pub fn number_token(&mut self, value: u32, span: Span) -> Token {
        let name = match value {
            0 => self.names.intern("0"),
            1 => self.names.intern("1"),
            _ => self.names.intern(&value.to_string()),
        };
        Token::new(TokenKind::Number, name, span)
    }

    #[cold]
    fn report_stray(&mut self, token: Token) {
        let text = token.text(self.names);
        let first = text.chars().next().unwrap_or_default();
        let message = match first {
            '#' if token.kind == TokenKind::HashHash => "`##` is only allowed in a macro".into(),
            '#' => "`#` may only start a line".into(),
            '"' => "this string has no closing quote".into(),
            '\\' => "a `\\` that continues a line must be its last character".into(),
            char::REPLACEMENT_CHARACTER => "these bytes are not UTF-8, nor in a comment".into(),
            '\0' => "a NUL byte: is this a binary file, or UTF-16 without its mark?".into(),
            _ if first.is_ascii_graphic() => format!("`{first}` is not a character of GLSL"),
            _ => format!("U+{:04X} is not a character of GLSL", u32::from(first)),
        };
        if first == '\0' {
            return self.stop(token.span, message);
        }
        self.error(token.span, message);
    }
}
