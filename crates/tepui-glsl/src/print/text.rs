//! The output: tokens, and the white space that a reader or the lexer needs between them.

const INDENT: &str = "    ";
/// A list of numbers goes on in a new line once it is past this column.
const WRAP_COLUMN: usize = 88;

pub struct Text {
    text: String,
    minify: bool,
    depth: usize,
    line_start: usize,
    /// How the last declaration began, and where it ended.
    last_declaration: Option<(String, usize)>,
}

impl Text {
    pub fn new(minify: bool) -> Text {
        Text {
            text: String::new(),
            minify,
            depth: 0,
            line_start: 0,
            last_declaration: None,
        }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// Appends a token, apart from the one before only where the two would join.
    pub fn token(&mut self, token: &str) {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        if self.text.len() == self.line_start {
            (0..self.depth).for_each(|_| self.text.push_str(INDENT));
        } else if let (Some(&last), Some(&next)) =
            (self.text.as_bytes().last(), token.as_bytes().first())
            && ((is_word(last) && is_word(next)) || (last == next && matches!(last, b'+' | b'-')))
        {
            self.text.push(' ');
        }
        self.text.push_str(token);
    }

    /// A space that only the reader needs.
    pub fn space(&mut self) {
        if !self.minify {
            self.text.push(' ');
        }
    }

    /// A token and a space.
    pub fn word(&mut self, token: &str) {
        self.token(token);
        self.space();
    }

    /// A token between spaces.
    pub fn infix(&mut self, token: &str) {
        self.space();
        self.word(token);
    }

    /// Whether the line is too long to go on with.
    pub fn is_line_full(&self) -> bool {
        self.text.len() - self.line_start >= WRAP_COLUMN
    }

    pub fn end_line(&mut self) {
        if !self.minify {
            self.text.push('\n');
            self.line_start = self.text.len();
        }
    }

    pub fn end_statement(&mut self) {
        self.token(";");
        self.end_line();
    }

    /// Leaves one empty line before what comes next.
    pub fn paragraph(&mut self) {
        if !self.text.ends_with("\n\n") {
            self.end_line();
        }
    }

    pub fn directive(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
        self.line_start = self.text.len();
    }

    pub fn open_brace(&mut self) {
        self.space();
        self.token("{");
        self.end_line();
        self.indent();
    }

    pub fn close_brace(&mut self) {
        self.dedent();
        self.token("}");
    }

    pub fn indent(&mut self) {
        self.depth += usize::from(!self.minify);
    }

    pub fn dedent(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }

    /// Writes the qualifiers and type of a declaration. In minified text it goes on with the
    /// declaration just before, if that began alike.
    pub fn begin_declaration(&mut self, beginning: String) {
        match &self.last_declaration {
            Some((last, end)) if self.minify && *last == beginning && *end == self.text.len() => {
                self.text.pop();
                self.text.push(',');
            }
            _ => self.word(&beginning),
        }
        self.last_declaration = Some((beginning, 0));
    }

    pub fn end_declaration(&mut self) {
        self.end_statement();
        // Each variable of a list would take the same location or offset.
        self.last_declaration
            .take_if(|(beginning, _)| beginning.starts_with("layout"));
        if let Some((_, end)) = &mut self.last_declaration {
            *end = self.text.len();
        }
    }
}
