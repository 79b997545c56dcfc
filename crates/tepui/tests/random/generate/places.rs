//! Variables and their parts. Every index is in range.

use super::{Access, Generator};
use crate::operations::{LIMIT, MASK, WRAP};
use crate::program::{Expression, Form, Type, Variable};

impl Generator {
    /// A variable in scope. The latest are the likeliest, so that values flow on.
    pub fn find_variable(&mut self, fits: impl Fn(&Variable, Access) -> bool) -> Option<Variable> {
        let found: Vec<_> = self
            .scope
            .iter()
            .filter(|one| fits(&one.0, one.1))
            .collect();
        let latest = if self.random.one_in(3) {
            3
        } else {
            found.len()
        };
        let variables = found.iter().rev().take(latest).map(|one| &one.0);
        self.random.pick_any(variables).cloned()
    }

    /// A variable, or a part of one.
    pub fn place(
        &mut self,
        ty: &Type,
        allows: impl Fn(Access) -> bool,
        depth: usize,
    ) -> Option<Expression> {
        let variable = self.find_variable(|one, access| allows(access) && one.ty.holds(ty))?;
        Some(self.part_of_type(Expression::variable(&variable), ty, depth))
    }

    /// No swizzle has a component twice, so the part can be written if the whole can.
    pub fn part_of_type(&mut self, mut whole: Expression, ty: &Type, depth: usize) -> Expression {
        while whole.ty != *ty {
            whole = match whole.ty.as_vector() {
                Some((_, width)) if ty.size() > 1 || !self.random.one_in(4) => {
                    let lanes = self.random.pick_some((0..width).collect(), ty.size());
                    Expression::new(Form::Swizzle(lanes), ty, [whole])
                }
                _ => {
                    let parts = whole.ty.parts().enumerate();
                    let found = self.random.pick_any(parts.filter(|one| one.1.holds(ty)));
                    self.part(whole, found.unwrap().0, depth)
                }
            };
        }
        whole
    }

    /// Any part, or the whole.
    pub fn any_part(&mut self, mut whole: Expression, depth: usize) -> Expression {
        while whole.ty.part_count() > 0 && !self.random.one_in(3) {
            let index = self.random.below(whole.ty.part_count());
            if let Some((scalar, _)) = whole.ty.as_vector() {
                return self.part_of_type(whole, &Type::vector(scalar, index + 1), depth);
            }
            whole = self.part(whole, index, depth);
        }
        whole
    }

    /// The part at `index`, or with some `depth` perhaps another of its type.
    pub fn part(&mut self, whole: Expression, index: usize, depth: usize) -> Expression {
        let ty = whole.ty.part(index);
        if let Type::Struct(_) = whole.ty {
            return Expression::new(Form::Member(index), &ty, [whole]);
        }
        let index = match depth > 0 && !self.random.one_in(3) {
            true => self.index(whole.ty.part_count(), depth - 1),
            false => Expression::literal(&Type::INT, index as f64),
        };
        Expression::new(Form::Index, &ty, [whole, index])
    }

    /// An element at a literal index, or at one that the hash chooses.
    pub fn divergent_element(&mut self, array: &Variable) -> Expression {
        let count = array.ty.part_count();
        let literal = |number: usize| Expression::literal(&Type::UINT, number as f64);
        let index = match self.random.one_in(2) {
            true => literal(self.random.below(count)),
            false => {
                let operands = [self.fold(Vec::new()), literal(count)];
                Expression::new(Form::Operation(&WRAP), &Type::UINT, operands)
            }
        };
        Expression::new(
            Form::Index,
            &array.ty.part(0),
            [Expression::variable(array), index],
        )
    }

    fn index(&mut self, count: usize, depth: usize) -> Expression {
        let counter =
            self.find_variable(|_, access| matches!(access, Access::Counter(end) if end <= count));
        let (guard, ty, bound) = match (self.random.below(4), counter) {
            (0 | 1, Some(counter)) => return Expression::variable(&counter),
            (0 | 2, _) if count.is_power_of_two() => (&MASK, Type::INT, count - 1),
            (0, _) => (&LIMIT, Type::INT, count - 1),
            _ => (&WRAP, Type::UINT, count),
        };
        let operands = [
            self.expression(&ty, depth),
            Expression::literal(&ty, bound as f64),
        ];
        Expression::new(Form::Operation(guard), &ty, operands)
    }
}
