//! `[[...]]` before a statement or on a function.

use tepui_ir::{ControlHint, ModeFlags};

use crate::check::Checker;
use crate::check::cursor::Parsed;
use crate::language::Availability;
use crate::language::Extension::{
    ExtControlFlowAttributes, ExtMaximalReconvergence, ExtSubgroupUniformControlFlow,
};
use crate::token::{Token, TokenKind};
use crate::tree::StatementKind;

const HINTS: Availability = Availability::extension(&[ExtControlFlowAttributes]);

const UNIFORM_FLOW: Availability = Availability::extension(&[ExtSubgroupUniformControlFlow]);
const RECONVERGENCE: Availability = Availability::extension(&[ExtMaximalReconvergence]);

impl Checker<'_> {
    #[inline]
    pub(in crate::check) fn at_attributes(&self) -> bool {
        self.at(TokenKind::LeftBracket) && self.next_kind() == TokenKind::LeftBracket
    }

    /// Gives their names. No argument matters to us, but each must be an integer.
    fn attributes(&mut self) -> Parsed<Vec<Token>> {
        let mut names = Vec::new();
        while self.at_attributes() {
            self.advance();
            while self.eat(TokenKind::LeftBracket) || self.eat(TokenKind::Comma) {
                names.push(self.expect_name()?);
                if self.eat(TokenKind::LeftParen) {
                    let argument = self.assignment_expression()?;
                    self.require_integer(argument, "the argument of an attribute");
                    self.expect(TokenKind::RightParen)?;
                }
            }
            self.expect(TokenKind::RightBracket)?;
            self.expect(TokenKind::RightBracket)?;
        }
        Ok(names)
    }

    pub(super) fn attributed_statement(&mut self) -> Parsed<()> {
        let start = self.token.span;
        let names = self.attributes()?;
        self.require(&HINTS, "an attribute", self.span_from(start));
        let first = self.tree.statements.len();
        let is_block = self.at(TokenKind::LeftBrace);
        self.statement()?;
        // What a `for` declares comes before its loop.
        let is_control = |&index: &usize| {
            matches!(
                self.tree.statements[index].kind,
                StatementKind::If { .. }
                    | StatementKind::Loop { .. }
                    | StatementKind::Switch { .. }
            )
        };
        let control = (first..self.tree.statements.len())
            .find(is_control)
            .filter(|_| !is_block);
        let is_on_loop = control.is_some_and(|index| is_loop(self.tree.statements[index].kind));
        for name in names {
            let (hint, is_for_loops) = match self.text(name.name) {
                "unroll" => (ControlHint::Expand, true),
                "dont_unroll" | "loop" => (ControlHint::Keep, true),
                "flatten" => (ControlHint::Expand, false),
                "dont_flatten" | "branch" => (ControlHint::Keep, false),
                "dependency_infinite"
                | "dependency_length"
                | "min_iterations"
                | "max_iterations"
                | "iteration_multiple"
                | "peel_count"
                | "partial_count" => (ControlHint::None, true),
                _ => {
                    self.warning(name.span, "this attribute is not known, and has no effect");
                    continue;
                }
            };
            match control.filter(|_| is_on_loop == is_for_loops) {
                Some(index) if hint != ControlHint::None => self.tree.statements[index].hint = hint,
                Some(_) => {}
                None => self.warning(name.span, "this attribute has no effect on this statement"),
            }
        }
        Ok(())
    }

    /// Parses those before a function, or after its parameters.
    pub(in crate::check) fn function_attributes(&mut self) -> Parsed<()> {
        for name in self.attributes()? {
            let (mode, needed) = match self.text(name.name) {
                "subgroup_uniform_control_flow" => {
                    (ModeFlags::SUBGROUP_UNIFORM_CONTROL_FLOW, UNIFORM_FLOW)
                }
                "maximally_reconverges" => (ModeFlags::MAXIMALLY_RECONVERGES, RECONVERGENCE),
                _ => {
                    self.warning(name.span, "this attribute has no effect on a function");
                    continue;
                }
            };
            self.require(&needed, "this attribute", name.span);
            self.module.modes.flags |= mode;
        }
        Ok(())
    }
}

fn is_loop(kind: StatementKind) -> bool {
    matches!(kind, StatementKind::Loop { .. })
}
