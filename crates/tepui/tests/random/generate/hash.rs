//! Folds values into an invocation's hash, so that a wrong one shows.

use super::Generator;
use crate::operations::{FLOAT_TO_UINT, FOLD, TO_UINT};
use crate::program::{Action, Expression, Form, Scalar, Statement, Type, Variable};

impl Generator {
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
