//! Parsing `layout(...)`.

use tepui_source::{Diagnostic, Span, nearest};

use super::{LayoutKey, Qualification};
use crate::check::cursor::{Parsed, SyntaxError};
use crate::check::{Checker, ENHANCED_LAYOUTS};
use crate::token::{Token, TokenKind};

/// How many items the layouts of a declaration may have. Each of its names looks through them all.
const MAX_ITEMS: usize = 256;

#[derive(Clone, Copy, Debug)]
pub(in crate::check) struct LayoutItem {
    pub key: LayoutKey,
    /// 0 for a key that takes none.
    pub value: u32,
    pub span: Span,
}

impl Checker<'_> {
    /// Parses from the `(` after `layout`.
    pub(super) fn layout_qualifier(&mut self, all: &mut Qualification) -> Parsed<()> {
        let first = all.layout.len();
        self.parenthesised(|this| {
            loop {
                if let Some(item) = this.layout_item()? {
                    if all.layout.len() == MAX_ITEMS {
                        return Err(this.refuse_layout_item(item));
                    }
                    this.check_repetition(&all.layout[first..], item);
                    all.layout.push(item);
                }
                if !this.eat(TokenKind::Comma) {
                    return Ok(());
                }
            }
        })?;
        Ok(())
    }

    #[cold]
    fn refuse_layout_item(&mut self, item: LayoutItem) -> SyntaxError {
        let message = format!("a declaration can have at most {MAX_ITEMS} layout qualifiers");
        self.error(item.span, message);
        self.give_up();
        SyntaxError
    }

    fn check_repetition(&mut self, earlier: &[LayoutItem], item: LayoutItem) {
        let is_strict = !self.language.is_vulkan() && !self.language.at_least(440, 310);
        if is_strict
            && !item.key.may_always_repeat()
            && earlier
                .iter()
                .rev()
                .any(|other| other.key.is_rival_of(item.key))
        {
            let what = format_args!("overriding with `{}` in one `layout`", item.key.name());
            self.require(&ENHANCED_LAYOUTS, what, item.span);
        }
    }

    /// Gives nothing for an item that has been reported.
    fn layout_item(&mut self) -> Parsed<Option<LayoutItem>> {
        if !self.at(TokenKind::Identifier) {
            return Err(self.expected(format_args!("a layout qualifier")));
        }
        let name = self.advance();
        let key = self.layout_key(name);
        let value = match self.eat(TokenKind::Equal) {
            true => Some(self.layout_value()?),
            false => None,
        };
        let span = self.span_from(name.span);
        let Some(key) = key else {
            return Ok(None);
        };
        if key.takes_value() != value.is_some() {
            let verb = if key.takes_value() {
                "needs a"
            } else {
                "takes no"
            };
            self.error(span, format!("`{}` {verb} value", key.name()));
        }
        let value = value.flatten().unwrap_or(u32::from(key.takes_value()));
        Ok(Some(LayoutItem { key, value, span }))
    }

    fn layout_key(&mut self, name: Token) -> Option<LayoutKey> {
        let text = self.module.names.text(name.name);
        let ignores_case = !self.language.is_es() || self.language.is_vulkan();
        let lowered = || LayoutKey::from_name(&text.to_ascii_lowercase()).filter(|_| ignores_case);
        match LayoutKey::from_name(text).or_else(lowered) {
            Some(key) => {
                let what = format_args!("`{text}`");
                (self.language).require(&key.availability(), what, name.span, self.diagnostics);
                Some(key)
            }
            None => {
                let known = LayoutKey::usual_names();
                let message = format!("there is no layout qualifier named `{text}`");
                self.report(
                    Diagnostic::error(name.span, message).with_suggestion(nearest(text, known)),
                );
                self.interface.has_unknown_layout = true;
                None
            }
        }
    }

    fn layout_value(&mut self) -> Parsed<Option<u32>> {
        let is_literal = self.at(TokenKind::Number)
            && matches!(self.next_kind(), TokenKind::Comma | TokenKind::RightParen);
        let expr = self.assignment_expression()?;
        let span = self.tree[expr].span;
        let Some(value) = self.require_integer(expr, "the value of a layout qualifier") else {
            return Ok(None);
        };
        if !(0..=i32::MAX.into()).contains(&value) {
            self.error(
                span,
                format!("a layout qualifier cannot have the value {value}"),
            );
            return Ok(None);
        }
        if !is_literal && !self.language.allows(&ENHANCED_LAYOUTS) {
            let reason = ENHANCED_LAYOUTS.why_not(&self.language);
            self.error_unless_vulkan(
                span,
                format!("an expression in a layout qualifier {reason}"),
            );
        }
        Ok(Some(value as u32))
    }
}
