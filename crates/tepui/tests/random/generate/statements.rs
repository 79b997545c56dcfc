//! Random statements. Those that hold others are for `control`.

use super::types::MAX_SMALL;
use super::{Access, Generator};
use crate::operations::Class;
use crate::program::{
    ATOMICS, Action, Block, Direction, Expression, Form, LoopForm, Stage, Statement, Type, Variable,
};

impl Generator {
    /// Their declarations stay in scope.
    pub fn statements(&mut self, count: usize, depth: usize) -> Block {
        (0..count).flat_map(|_| self.statement(depth)).collect()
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
}
