//! Random expressions. Only calls have effects, and they stand where GLSL fixes the order.

use super::types::MAX_SMALL;
use super::{Access, Generator};
use crate::operations::{self, Class, EQUAL, Operation, UNEQUAL};
use crate::program::{Direction, Expression, Form, Scalar, Type};

/// The sizes that the letters of a signature stand for.
#[derive(Clone, Copy)]
struct Sizes([usize; 4]);

impl Sizes {
    fn of(&mut self, letter: u8) -> Option<&mut usize> {
        let index = b"nvwk".iter().position(|&one| one == letter)?;
        Some(&mut self.0[index])
    }

    /// The class and the type of one word of a signature.
    fn read(mut self, word: &str) -> (Class, Type) {
        let class = Class::from_letter(word.as_bytes()[0]);
        let mut size = |letter: u8| {
            self.of(letter)
                .map_or_else(|| usize::from(letter - b'0'), |size| *size)
        };
        let mut sizes = word.bytes().skip(1).rev().map(&mut size);
        let (rows, columns) = (sizes.next().unwrap_or(1), sizes.next().unwrap_or(1));
        (class, Type::Numeric(class.scalar(), columns, rows))
    }

    /// Those with which an operation gives a `ty`.
    fn giving(mut self, operation: &Operation, class: Class, ty: &Type) -> Option<Sizes> {
        let (result, _) = operation.signature.split_once(':')?;
        let &Type::Numeric(_, columns, rows) = ty else {
            return None;
        };
        for (letter, wanted) in result.bytes().skip(1).rev().zip([rows, columns]) {
            if let Some(size) = self.of(letter).filter(|_| wanted > 1 || letter == b'n') {
                *size = wanted;
            }
        }
        (self.read(result) == (class, ty.clone())).then_some(self)
    }
}

impl Generator {
    /// One that has no effect. Any floats in it are tame.
    pub fn expression(&mut self, ty: &Type, depth: usize) -> Expression {
        self.of_class(ty, Class::of(ty.scalars()[0]), depth)
    }

    pub fn of_class(&mut self, ty: &Type, class: Class, depth: usize) -> Expression {
        match class {
            Class::Coefficient => return self.coefficient(ty, depth),
            Class::Varying | Class::Scaled => return self.interpolated(ty, class, depth),
            _ if depth == 0 || ty.size() > MAX_SMALL => return self.leaf(ty, depth),
            _ => {}
        }
        let inner = depth - 1;
        match self.random.below(16) {
            0..3 => self.leaf(ty, depth),
            3 => self.constructor(ty, class, inner),
            4 => {
                let condition = self.expression(&Type::BOOL, inner);
                let [yes, no] = [(); 2].map(|()| self.of_class(ty, class, inner));
                Expression::new(Form::Conditional, ty, [condition, yes, no])
            }
            5 | 6 => self.part_of_expression(ty, class, depth),
            7..10 if *ty == Type::BOOL => self.logic(inner),
            _ => {
                let operation = self.operation(ty, class, inner);
                operation.unwrap_or_else(|| self.leaf(ty, depth))
            }
        }
    }

    fn leaf(&mut self, ty: &Type, depth: usize) -> Expression {
        if ty.size() > MAX_SMALL || !self.random.one_in(if *ty == Type::BOOL { 20 } else { 5 }) {
            if let Some(place) = self.place(ty, |access| access != Access::Interpolated, depth) {
                return place;
            }
            if *ty == Type::BOOL {
                return self.operation(ty, Class::Plain(Scalar::Bool), 0).unwrap();
            }
            if ty.part_count() > 0 && ty.size() <= MAX_SMALL && !self.random.one_in(4) {
                return self.constructor(ty, Class::of(ty.scalars()[0]), 0);
            }
        }
        Expression::new(Form::Literal(self.value(ty)), ty, [])
    }

    fn constructor(&mut self, ty: &Type, class: Class, depth: usize) -> Expression {
        let parts: Vec<Expression> = match ty.as_vector() {
            Some((scalar, width)) => {
                let widths = match self.random.below(width) {
                    0 => vec![1],
                    first => vec![first, width - first],
                };
                let part = |width| self.of_class(&Type::vector(scalar, width), class, depth);
                widths.into_iter().map(part).collect()
            }
            None => ty
                .parts()
                .map(|part| self.expression(&part, depth.min(1)))
                .collect(),
        };
        Expression::new(Form::Construct, ty, parts)
    }

    /// A swizzle, a column or an element of what need not be a variable.
    fn part_of_expression(&mut self, ty: &Type, class: Class, depth: usize) -> Expression {
        let whole = match (ty.as_vector(), self.random.below(4)) {
            (Some((scalar, width)), 0 | 1) => {
                let from = self.random.between(2, 4);
                let lanes = (0..width).map(|_| self.random.below(from)).collect();
                let whole = self.of_class(&Type::vector(scalar, from), class, depth);
                return Expression::new(Form::Swizzle(lanes), ty, [whole]);
            }
            (Some((Scalar::Float, rows @ 2..)), 2) => {
                Type::Numeric(Scalar::Float, self.random.between(2, 4), rows)
            }
            _ if ty.size() > 4 => return self.leaf(ty, depth),
            _ => match self.small_type() {
                whole if whole.holds(ty) => whole,
                _ => ty.clone().array(2),
            },
        };
        let whole = match whole {
            Type::Numeric(..) => self.of_class(&whole, class, depth - 1),
            _ => self.expression(&whole, depth - 1),
        };
        self.part_of_type(whole, ty, depth - 1)
    }

    fn logic(&mut self, depth: usize) -> Expression {
        let (form, ty) = match self.random.below(4) {
            0 => (Form::And, Type::BOOL),
            1 => (Form::Or, Type::BOOL),
            2 => (Form::Operation(&EQUAL), self.small_type()),
            _ => (Form::Operation(&UNEQUAL), self.vector_type()),
        };
        let operands = [(); 2].map(|()| self.expression(&ty, depth));
        Expression::new(form, &Type::BOOL, operands)
    }

    /// One of the operations that give a `ty` and that `fits`, with the class and type of each operand.
    pub fn find_operation(
        &mut self,
        ty: &Type,
        class: Class,
        fits: impl Fn(&Operation) -> bool,
    ) -> Option<(&'static Operation, Vec<(Class, Type)>)> {
        let free = Sizes([1, 2, 2, 2].map(|least| self.random.between(least, 4)));
        let of_class = |one: &&Operation| Class::from_letter(one.signature.as_bytes()[0]) == class;
        let candidates = operations::all().filter(of_class).filter(|one| fits(one));
        let found = candidates.filter_map(|one| Some((one, free.giving(one, class, ty)?)));
        let (operation, sizes) = self.random.pick_any(found)?;
        let words = operation.signature.split(' ').skip(1);
        Some((operation, words.map(|word| sizes.read(word)).collect()))
    }

    fn operation(&mut self, ty: &Type, class: Class, depth: usize) -> Option<Expression> {
        // The operators are few among the built-in functions, but most rules are about them.
        let wants_operator = self.random.one_in(4) && *ty != Type::BOOL;
        let (operation, operands) =
            self.find_operation(ty, class, |one| !wants_operator || one.infix().is_some())?;
        let mut made: Vec<Expression> = Vec::new();
        for (index, (class, ty)) in operands.iter().enumerate() {
            // Many rules need an operand twice.
            let is_repeated = index > 0 && operands[0] == operands[index] && self.random.one_in(12);
            made.push(match is_repeated {
                true => made[0].clone(),
                false => self.of_class(ty, *class, depth),
            });
        }
        Some(Expression::new(Form::Operation(operation), ty, made))
    }

    fn coefficient(&mut self, ty: &Type, depth: usize) -> Expression {
        let outer = self.scope.clone();
        let wanted = if self.random.one_in(4) {
            Access::Read
        } else {
            Access::Uniform
        };
        self.scope
            .retain(|one| one.1 == wanted && !one.0.name.contains("gl_"));
        let coefficient = self.expression(ty, depth.min(1));
        self.scope = outer;
        coefficient
    }

    fn interpolated(&mut self, ty: &Type, class: Class, depth: usize) -> Expression {
        if depth > 0
            && (class == Class::Scaled || self.random.one_in(3))
            && let Some(operation) = self.operation(ty, class, depth - 1)
        {
            return operation;
        }
        let place = self.place(ty, |access| access == Access::Interpolated, 0);
        place.unwrap_or_else(|| match ty.part_count() {
            0 => self.coefficient(ty, 0),
            _ => self.constructor(ty, Class::Varying, 0),
        })
    }

    /// One that may call functions.
    pub fn with_effects(&mut self, ty: &Type, depth: usize) -> Expression {
        match self.random.below(6) {
            0 if depth > 0 => {
                let types = [&Type::BOOL, ty, ty];
                let operands = types.map(|ty| self.with_effects(ty, depth - 1));
                Expression::new(Form::Conditional, ty, operands)
            }
            1 | 2 if depth > 0 && *ty == Type::BOOL => {
                let form = self.random.pick(&[Form::And, Form::Or]);
                let operands = [(); 2].map(|()| self.with_effects(ty, depth - 1));
                Expression::new(form, ty, operands)
            }
            _ => self.call(ty).unwrap_or_else(|| self.expression(ty, 2)),
        }
    }

    /// Each `out` argument is in a variable of its own, since they are written in no fixed order.
    fn call(&mut self, ty: &Type) -> Option<Expression> {
        let functions = self.functions.iter().enumerate();
        let (index, function) = self
            .random
            .pick_any(functions.filter(|one| one.1.result == *ty))?;
        let (mut arguments, mut taken) = (Vec::new(), Vec::new());
        for (direction, param) in function.params.clone() {
            if direction == Direction::In {
                arguments.push(self.expression(&param.ty, 1));
                continue;
            }
            let variable = self.find_variable(|one, access| {
                access == Access::Write && one.ty.holds(&param.ty) && !taken.contains(&one.address)
            })?;
            taken.push(variable.address);
            arguments.push(self.part_of_type(Expression::variable(&variable), &param.ty, 1));
        }
        Some(Expression::new(Form::Call(index), ty, arguments))
    }
}
