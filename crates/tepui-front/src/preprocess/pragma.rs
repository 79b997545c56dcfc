//! `#pragma`. Macros are not expanded in one, and one that is not known is ignored.

use tepui_ir::Stage;
use tepui_source::{Diagnostic, STAGES, Span};

use super::Directive;
use super::reader::Preprocessor;
use crate::token::{Token, TokenKind};

/// The `word` of a line that goes on with `(word)` and no more.
fn argument(rest: &[Token]) -> Option<Token> {
    let [open, word, close, _end] = *rest else {
        return None;
    };
    (open.kind == TokenKind::LeftParen && close.kind == TokenKind::RightParen).then_some(word)
}

/// The stage that `#pragma shader_stage` means by `name`.
fn stage_from_long_name(name: &str) -> Option<Stage> {
    let row = STAGES.iter().find(|row| row.2 == name)?;
    Some(row.0.into())
}

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, directive: Span, line: &[Token]) {
        let [first, rest @ ..] = line else { return };
        let span = directive.to(line[line.len().saturating_sub(2)].span);
        if self.word(*first) == "once" && rest.len() == 1 {
            return self.pragma_once();
        }
        self.echo("#pragma", directive, line);
        match self.word(*first) {
            "shader_stage" => self.pragma_stage(span, rest),
            "optimize" => self.pragma_switch(Directive::Optimize, span, rest),
            "debug" => self.pragma_switch(Directive::Debug, span, rest),
            "STDGL"
                if self.word(rest[0]) == "invariant"
                    && argument(&rest[1..]).is_some_and(|word| self.word(word) == "all") =>
            {
                self.pass_on(Directive::InvariantAll, span);
            }
            "use_vulkan_memory_model" => self.pass_on(Directive::VulkanMemoryModel, span),
            name @ "use_variable_pointers" => {
                self.error(span, format!("`#pragma {name}` is not supported"));
            }
            // These choose between encodings of the same program.
            name @ ("use_storage_buffer" | "use_replicated_composites") => {
                let message = format!("`#pragma {name}` is not supported, and has no effect");
                self.report(Diagnostic::warning(span, message));
            }
            _ => {}
        }
    }

    fn pragma_switch(&mut self, directive: fn(bool) -> Directive, span: Span, rest: &[Token]) {
        match argument(rest).map(|word| self.word(word)) {
            Some("on") => self.pass_on(directive(true), span),
            Some("off") => self.pass_on(directive(false), span),
            _ => {
                let message = "this pragma is ignored, since it lacks `(on)` or `(off)`";
                self.report(Diagnostic::warning(span, message));
            }
        }
    }

    fn pragma_stage(&mut self, span: Span, rest: &[Token]) {
        let Some(name) = argument(rest) else {
            return self.error(span, "expected `#pragma shader_stage(STAGE)`");
        };
        let text = self.word(name);

        let Some(stage) = stage_from_long_name(text) else {
            let stages = "`vertex`, `tesscontrol`, `tesseval`, `geometry`, `fragment` or `compute`";
            return self.report_expected(stages, name);
        };
        let first = match self.stage_pragma {
            Some(first) => first,
            None if self.has_code() => {
                return self.error(span, "`#pragma shader_stage` must come before any code");
            }
            None => name,
        };
        if first.name != name.name {
            let error = Diagnostic::error(name.span, "this stage conflicts with an earlier one");
            return self.report(error.with_label(first.span, "the earlier one is here"));
        }
        self.stage_pragma = Some(first);
        self.result.stage = self.options.forced_stage.or(Some(stage));
    }
}
