//! Random branches, loops and jumps. Every loop has a counter that its body cannot write, and so ends.

use super::{Access, Generator};
use crate::operations::{Class, MASK, Operation};
use crate::program::{Action, Block, Expression, Form, LoopForm, Scalar, Stage, Statement, Type};

impl Generator {
    /// Statements in a scope of their own, which may end in a jump.
    fn block(&mut self, depth: usize, jump_odds: usize) -> Block {
        self.scoped(|this| {
            let (outer, count) = (this.scope.len(), this.random.below(4));
            let mut block = this.statements(count, depth);
            for (variable, _) in &this.scope[outer..].to_vec() {
                if !this.random.one_in(4) {
                    block.push(this.observe_variable(variable, false));
                }
            }
            if this.random.one_in(jump_odds) {
                block.extend(this.jump());
            }
            block
        })
    }

    fn jump(&mut self) -> Option<Statement> {
        let action = match self.random.below(8) {
            0..3 if self.exits.can_break => Action::Break,
            3..6 if self.exits.can_continue => Action::Continue,
            6 if self.stage == Stage::Fragment => Action::Discard,
            choice if self.exits.can_return && (choice == 7 || self.exits.result.is_some()) => {
                return Some(self.return_statement());
            }
            _ => return None,
        };
        Some(Statement::new(action, []))
    }

    pub fn return_statement(&mut self) -> Statement {
        let value = self.exits.result.clone().map(|ty| self.expression(&ty, 2));
        Statement::new(Action::Return, Vec::from_iter(value))
    }

    pub fn branch(&mut self, depth: usize) -> Statement {
        let condition = match self.random.below(6) {
            0 => self.with_effects(&Type::BOOL, 2),
            1..3 => self.expression(&Type::BOOL, 2),
            _ => self.divergent_condition(),
        };
        let yes = self.block(depth, 2);
        let no = self.random.one_in(2).then(|| self.block(depth, 4));
        Statement::new(Action::If, [condition]).with_blocks(vec![yes, no.unwrap_or_default()])
    }

    /// Most random conditions are the same in all invocations. Bits of the hash are not.
    fn divergent_condition(&mut self) -> Expression {
        let is_bit_test = |one: &Operation| one.signature == "B: U";
        let (test, _) = self
            .find_operation(&Type::BOOL, Class::Plain(Scalar::Bool), is_bit_test)
            .unwrap();
        let value = self.expression(&Type::UINT, 1);
        Expression::new(Form::Operation(test), &Type::BOOL, [self.fold(vec![value])])
    }

    fn masked(&mut self, mask: f64) -> Expression {
        let operands = [
            self.expression(&Type::INT, 1),
            Expression::literal(&Type::INT, mask),
        ];
        Expression::new(Form::Operation(&MASK), &Type::INT, operands)
    }

    pub fn switch(&mut self, depth: usize) -> Statement {
        let selector = self.masked(3.0);
        let count = self.random.between(1, 4);
        let labels = self
            .random
            .pick_some(vec![Some(0), Some(1), Some(2), Some(3), None], count);
        let case = |this: &mut Generator| {
            this.exits.can_break = true;
            let mut block = this.block(depth, 5);
            if !this.random.one_in(3) {
                block.push(Statement::new(Action::Break, []));
            }
            block
        };
        let cases = (0..count).map(|_| self.scoped(case)).collect();
        Statement::new(Action::Switch(labels), [selector]).with_blocks(cases)
    }

    pub fn repeat(&mut self, depth: usize) -> Statement {
        use LoopForm::*;
        let forms = [
            For,
            For,
            For,
            While,
            DoWhile,
            Endless,
            Down,
            Decrementing,
            Unequal,
            DoWhileEqual,
        ];
        let form = self.random.pick(&forms);
        let step = match form {
            Decrementing | Unequal => 1,
            _ => self.random.pick(&[1, 1, 1, 2]),
        };
        let literal = |limit: usize| Expression::literal(&Type::INT, limit as f64);
        let (limit, end) = match (form, self.random.below(10)) {
            (DoWhileEqual, 0..5) => (literal(step), step + 1),
            (DoWhileEqual, _) => (self.masked(3.0), 4),
            // A limit that the body changes could be stepped over, and a helper lane never end.
            (Unequal, limit) => (literal(limit / 2), (limit / 2).max(1)),
            (_, limit @ 0..5) => (literal(limit), limit.max(1)),
            _ => (self.masked(3.0), 3),
        };
        let counter = self.variable(Type::INT);
        let body = self.scoped(|this| {
            this.scope.push((counter.clone(), Access::Counter(end)));
            (this.exits.can_break, this.exits.can_continue) = (true, true);
            let mut body = this.statements(1, depth);
            body.extend(this.block(depth, 12));
            body
        });
        Statement::new(Action::Loop(form, counter, step), [limit]).with_blocks(vec![body])
    }
}
