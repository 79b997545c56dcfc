//! Random statements. Every loop has a counter that its body cannot write, and so ends.

use super::types::MAX_SMALL;
use super::{Access, Generator};
use crate::operations::{Class, FLOAT_TO_UINT, FOLD, MASK, Operation, TO_UINT};
use crate::program::{
    ATOMICS, Action, Block, Direction, Expression, Form, LoopForm, Scalar, Stage, Statement, Type,
    Variable,
};

impl Generator {
    /// Their declarations stay in scope.
    pub fn statements(&mut self, count: usize, depth: usize) -> Block {
        (0..count).flat_map(|_| self.statement(depth)).collect()
    }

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

    fn statement(&mut self, depth: usize) -> Block {
        vec![match self.random.below(if depth == 0 { 22 } else { 38 }) {
            0..3 => {
                let ty = self.small_type();
                self.declaration(ty)
            }
            3 if depth > 0 => return self.large_array(),
            4..8 if !self.functions.is_empty() => return self.call_statement(),
            8 if self.stage == Stage::Compute => {
                let kind = self.random.below(ATOMICS.len());
                Statement::new(Action::Atomic(kind), [self.expression(&Type::UINT, 1)])
            }
            9 | 10 => return self.exchange_values(),
            11 => return self.read_between_stores(),
            3..17 => self.assignment(),
            17..22 => {
                let ty = self.vector_type();
                let value = self.expression(&Type::vector(ty.scalars()[0], 1), 3);
                self.observe(vec![value])
            }
            22..30 => self.branch(depth - 1),
            30..32 => self.switch(depth - 1),
            _ => self.repeat(depth - 1),
        }]
    }

    pub fn declaration(&mut self, ty: Type) -> Statement {
        let value = self.expression(&ty, 2);
        self.declare(value)
    }

    pub fn declare(&mut self, value: Expression) -> Statement {
        let variable = self.variable(value.ty.clone());
        self.scope.push((variable.clone(), Access::Write));
        Statement::new(Action::Declare("", variable), [value])
    }

    /// Declares one, and copies it from another or fills it by a loop.
    fn large_array(&mut self) -> Block {
        if let Some(other) = self.find_variable(|one, _| one.ty.size() > MAX_SMALL)
            && self.random.one_in(2)
        {
            return vec![self.declare(Expression::variable(&other))];
        }
        let ty = self.large_array_type();
        let [array, counter] = [ty.clone(), Type::INT].map(|ty| self.variable(ty));
        let element = Expression::new(
            Form::Index,
            &ty.part(0),
            [&array, &counter].map(Expression::variable),
        );
        let value = self.scoped(|this| {
            this.scope
                .push((counter.clone(), Access::Counter(ty.part_count())));
            this.expression(&element.ty, 2)
        });
        self.scope.push((array.clone(), Access::Write));
        let length = Expression::literal(&Type::INT, ty.part_count() as f64);
        let body = vec![Statement::new(Action::Assign(None), [element, value])];
        vec![
            Statement::new(Action::Declare("", array), []),
            Statement::new(Action::Loop(LoopForm::For, counter, 1), [length])
                .with_blocks(vec![body]),
        ]
    }

    fn assignment(&mut self) -> Statement {
        let Some(variable) = self.find_variable(|_, access| access == Access::Write) else {
            return self.declaration(Type::INT);
        };
        let place = self.any_part(Expression::variable(&variable), 2);
        let (ty, class) = (place.ty.clone(), Class::of(place.ty.scalars()[0]));
        if self.random.one_in(3)
            && let Some((operator, operands)) =
                self.find_operation(&ty, class, |one| one.infix().is_some())
            && operands[0] == (class, ty.clone())
        {
            let value = self.of_class(&operands[1].1, operands[1].0, 2);
            return Statement::new(Action::Assign(Some(operator)), [place, value]);
        }
        Statement::new(Action::Assign(None), [place, self.expression(&ty, 2)])
    }

    /// Swaps two places, or keeps the old value of one. In a loop, that tries how a compiler leaves SSA.
    fn exchange_values(&mut self) -> Block {
        let Some(variable) = self.find_variable(|_, access| access == Access::Write) else {
            return Block::new();
        };
        let mut first = Expression::variable(&variable);
        if variable.ty.as_vector().is_none() {
            first = self.any_part(first, 0);
        }
        let other = self.find_variable(|one, access| {
            access == Access::Write && one.address != variable.address && one.ty.holds(&first.ty)
        });
        let second =
            other.map(|other| self.part_of_type(Expression::variable(&other), &first.ty, 0));
        let new = second
            .clone()
            .unwrap_or_else(|| self.expression(&first.ty, 1));
        let mut block = vec![
            self.declare(first.clone()),
            Statement::new(Action::Assign(None), [first, new]),
        ];
        let old = Expression::variable(&self.latest());
        block.extend(second.map(|second| Statement::new(Action::Assign(None), [second, old])));
        block
    }

    /// Writes an element twice, and between the two reads one that may be the same.
    fn read_between_stores(&mut self) -> Block {
        let is_array =
            |one: &Variable, access| access == Access::Write && matches!(one.ty, Type::Array(..));
        let Some(array) = self.find_variable(is_array) else {
            return vec![self.assignment()];
        };
        let [written, read] = [(); 2].map(|()| self.divergent_element(&array));
        let store = |this: &mut Generator| {
            let value = this.expression(&written.ty, 1);
            Statement::new(Action::Assign(None), [written.clone(), value])
        };
        let (first, second) = (store(self), store(self));
        let between = self.declare(read);
        vec![
            first,
            between,
            second,
            self.observe_variable(&self.latest(), false),
        ]
    }

    /// Declares a function's result, after any variables that its `out` arguments need.
    fn call_statement(&mut self) -> Block {
        let function = &self.functions[self.random.below(self.functions.len())];
        let (result, params) = (function.result.clone(), function.params.clone());
        let mut block = Block::new();
        for (_, param) in params.into_iter().filter(|one| one.0 != Direction::In) {
            if self
                .place(&param.ty, |access| access == Access::Write, 0)
                .is_none()
            {
                block.push(self.declaration(param.ty));
            }
        }
        let call = self.with_effects(&result, 1);
        block.push(self.declare(call));
        block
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

    fn branch(&mut self, depth: usize) -> Statement {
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

    fn switch(&mut self, depth: usize) -> Statement {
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

    /// The hash, with these scalars folded in.
    pub fn fold(&self, scalars: Vec<Expression>) -> Expression {
        let hash = Expression::variable(self.hash.as_ref().unwrap());
        scalars.into_iter().fold(hash, |hash, scalar| {
            let conversion = match scalar.ty.scalars()[0] {
                Scalar::Float => &FLOAT_TO_UINT,
                _ => &TO_UINT,
            };
            let word = Expression::new(Form::Operation(conversion), &Type::UINT, [scalar]);
            Expression::new(Form::Operation(&FOLD), &Type::UINT, [hash, word])
        })
    }

    pub fn observe(&self, scalars: Vec<Expression>) -> Statement {
        let operands = [self.fold(Vec::new()), self.fold(scalars)];
        Statement::new(Action::Assign(None), operands)
    }

    /// Folds in some of a variable's scalars, or with `is_thorough` up to four of each of its parts.
    pub fn observe_variable(&mut self, variable: &Variable, is_thorough: bool) -> Statement {
        let mut scalars = Vec::new();
        let mut pending = vec![Expression::variable(variable)];
        while let Some(whole) = pending.pop() {
            let count = whole.ty.part_count();
            if count == 0 {
                scalars.push(whole);
                continue;
            }
            let wanted = if is_thorough {
                4
            } else {
                self.random.between(1, 3)
            };
            for index in self
                .random
                .pick_some((0..count).collect(), wanted.min(count))
            {
                pending.push(self.part(whole.clone(), index, usize::from(count > 5)));
            }
        }
        self.observe(scalars)
    }
}
