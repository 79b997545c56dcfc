//! `#if` and its kin: which branches are live.

use tepui_source::{Diagnostic, Span};

use super::directive::Keyword;
use super::reader::Preprocessor;

/// An `#if` whose `#endif` has not come yet.
#[derive(Clone, Copy)]
pub struct Conditional {
    pub span: Span,
    /// Its `#else`, once that has been read.
    otherwise: Option<Span>,
}

impl Preprocessor<'_> {
    pub(super) fn begin_conditional(&mut self, keyword: Keyword, span: Span) {
        let holds = match keyword {
            Keyword::Ifdef => self.names_a_macro("#ifdef"),
            Keyword::Ifndef => !self.names_a_macro("#ifndef"),
            _ => self.condition_holds(),
        };
        if self.has_stopped() {
            return;
        }
        self.file.conditionals.push(Conditional {
            span,
            otherwise: None,
        });
        if !holds {
            self.skip_branches(true);
        }
    }

    /// Obeys an `#elif`, `#else` or `#endif` in live text.
    pub(super) fn end_live_branch(&mut self, keyword: Keyword, span: Span) {
        if self.file.conditionals.is_empty() {
            self.error(span, "this directive belongs to no `#if` in its file");
            self.skip_line();
        } else if !self.next_branch(keyword, span, false) {
            self.skip_branches(false);
        }
    }

    /// Skips to the `#endif`, or if `may_enter`, to the first branch whose condition holds.
    fn skip_branches(&mut self, may_enter: bool) {
        let mut depth = 0usize;
        while self.file.lexer.skip_to_directive() {
            let hash = self.file.lexer.offset - 1;
            let (token, keyword) = self.read_keyword();
            match keyword {
                Some(Keyword::If | Keyword::Ifdef | Keyword::Ifndef) => depth += 1,
                Some(Keyword::Endif) if depth > 0 => depth -= 1,
                Some(keyword @ (Keyword::Elif | Keyword::Else | Keyword::Endif)) if depth == 0 => {
                    let span = self.file.lexer.span(hash, hash).to(token.span);
                    if self.next_branch(keyword, span, may_enter) {
                        return;
                    }
                }
                _ => {}
            }
        }
    }

    /// Reads a directive of the innermost conditional, and says whether live text follows.
    fn next_branch(&mut self, keyword: Keyword, span: Span, may_enter: bool) -> bool {
        if keyword == Keyword::Endif {
            self.file.conditionals.pop();
            self.expect_end_of_line("#endif");
            return true;
        }
        let Some(conditional) = self.file.conditionals.last_mut() else {
            return true;
        };
        if let Some(otherwise) = conditional.otherwise {
            let error = Diagnostic::error(span, "only `#endif` may follow an `#else`");
            self.report(error.with_label(otherwise, "the `#else` is here"));
            return false;
        }
        if keyword == Keyword::Else {
            conditional.otherwise = Some(span);
            self.expect_end_of_line("#else");
            return may_enter;
        }
        may_enter && self.condition_holds()
    }

    fn names_a_macro(&mut self, directive: &str) -> bool {
        let name = self.read_macro_name(directive);
        name.is_some_and(|token| self.is_defined(token.name))
    }

    fn condition_holds(&mut self) -> bool {
        self.with_line(|this, line| {
            let errors = this.diagnostics.error_count();
            this.expand_condition(line);
            if this.diagnostics.error_count() > errors {
                return false;
            }
            let mut rest = line.as_slice();
            let Some(value) = this.evaluate(&mut rest) else {
                return false;
            };
            if rest.len() > 1 {
                this.report_expected("an operator", rest[0]);
            }
            value != 0 && rest.len() == 1
        })
    }
}
