//! Obeying the `#extension`s and `#pragma`s that stand among the tokens.

use tepui_ir::{ModeFlags, Stage};

use super::Checker;
use super::classify::Word;
use crate::preprocess::Directive;
use crate::token::TokenKind;

impl Checker<'_> {
    #[cold]
    pub(super) fn obey_directives(&mut self) {
        let follows_brace = self.tokens[..self.position]
            .last()
            .is_some_and(|token| token.kind == TokenKind::RightBrace);
        let is_in_function = self.scopes.depth() > usize::from(follows_brace);
        while self.token.kind == TokenKind::Directive {
            match self.directives[self.token.directive_index()] {
                Directive::Extension(extension, behaviour) => {
                    self.language.set_extension(extension, behaviour);
                    for name in self.versioned_words.drain(..) {
                        self.words[name.index()] = Word::Unseen;
                    }
                    self.record_extensions();
                }
                Directive::InvariantAll => self.make_all_invariant(),
                Directive::VulkanMemoryModel => {
                    self.module.modes.flags |= ModeFlags::VULKAN_MEMORY_MODEL;
                }
                Directive::Optimize(_) | Directive::Debug(_) if is_in_function => {
                    self.error_unless_vulkan(
                        self.token.span,
                        "this pragma must stand outside all functions",
                    );
                }
                Directive::Optimize(_) | Directive::Debug(_) => {}
            }
            self.position += 1;
            self.token = self.tokens[self.position];
        }
    }

    fn record_extensions(&mut self) {
        if let Directive::Extension(Some(extension), _) =
            self.directives[self.token.directive_index()]
            && self.language.has(extension)
        {
            let name = self.module.names.intern(extension.name());
            if !self.module.extensions.contains(&name) {
                self.module.extensions.push(name);
            }
        }
    }

    fn make_all_invariant(&mut self) {
        if self.language.stage == Stage::Fragment && self.language.at_least(u16::MAX, 300) {
            let message = "`invariant(all)` cannot be used in a fragment shader";
            self.error(self.token.span, message);
        }
        self.module.modes.all_invariant = true;
    }
}
