//! Tokens: what the preprocessor hands to the parser.

use tepui_source::{Name, Names, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    /// The spelling of an identifier or a number, or what is between a string's quotes.
    /// [`Name::NONE`] for punctuation.
    pub name: Name,
    pub span: Span,
}

const _: () = assert!(size_of::<Token>() == 16);

bitflags::bitflags! {
    /// What only the preprocessor needs to know of a token.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        /// White space or a comment comes before it.
        const SPACED = 1;
        /// It is the first of its line.
        const LINE_START = 2;
        /// It names a macro inside that macro's own expansion, and so is never expanded.
        const NO_EXPAND = 4;
        /// In a macro's body: it stands for the parameter whose index is that of its name.
        const PARAMETER = 8;
    }
}

impl Token {
    pub const fn new(kind: TokenKind, name: Name, span: Span) -> Token {
        Token {
            kind,
            flags: TokenFlags::empty(),
            name,
            span,
        }
    }

    /// Which of the [`directives`](crate::preprocess::Preprocessed::directives) a
    /// [`TokenKind::Directive`] stands for.
    pub const fn directive_index(self) -> usize {
        self.name.index()
    }

    /// The token as it is written. A string lacks its quotes; a directive and the end are empty.
    pub fn text(self, names: &Names) -> &str {
        match self.kind {
            TokenKind::Identifier | TokenKind::Number | TokenKind::String | TokenKind::Stray => {
                names.text(self.name)
            }
            kind => kind.punctuation(),
        }
    }
}

macro_rules! token_kinds {
    ($($kind:ident $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TokenKind {
            /// A name or a keyword, `true` and `false` among them. Which words are keywords
            /// depends on the version, so the parser tells them apart.
            Identifier,
            /// Whatever starts like a number. `Number::parse`
            /// gives its value, or its fault.
            Number,
            String,
            /// An `#extension` or a `#pragma`, which takes effect from here on. It may stand
            /// between any two tokens.
            Directive,
            /// A character that GLSL does not use. Like `#` and `##`, it never reaches the parser.
            Stray,
            /// The last token of every shader.
            End,
            $(#[doc = concat!("`", $text, "`")] $kind,)*
        }

        impl TokenKind {
            /// The spelling of a punctuator. Empty for the other kinds.
            pub const fn punctuation(self) -> &'static str {
                match self {
                    $(TokenKind::$kind => $text,)*
                    _ => "",
                }
            }
        }
    };
}

token_kinds! {
    LeftParen "(",
    RightParen ")",
    LeftBracket "[",
    RightBracket "]",
    LeftBrace "{",
    RightBrace "}",
    Dot ".",
    Comma ",",
    Colon ":",
    Semicolon ";",
    Question "?",
    Plus "+",
    Minus "-",
    Star "*",
    Slash "/",
    Percent "%",
    PlusPlus "++",
    MinusMinus "--",
    Bang "!",
    Tilde "~",
    Amp "&",
    Pipe "|",
    Caret "^",
    AmpAmp "&&",
    PipePipe "||",
    CaretCaret "^^",
    ShiftLeft "<<",
    ShiftRight ">>",
    Less "<",
    Greater ">",
    LessEqual "<=",
    GreaterEqual ">=",
    EqualEqual "==",
    BangEqual "!=",
    Equal "=",
    PlusEqual "+=",
    MinusEqual "-=",
    StarEqual "*=",
    SlashEqual "/=",
    PercentEqual "%=",
    AmpEqual "&=",
    PipeEqual "|=",
    CaretEqual "^=",
    ShiftLeftEqual "<<=",
    ShiftRightEqual ">>=",
    Hash "#",
    HashHash "##",
}
