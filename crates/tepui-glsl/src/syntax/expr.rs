//! Expressions. The plan bounds their depth, so that they may be walked by recursion.

use std::borrow::Cow;

use tepui_ir::{Const, Effects, FunctionId, GlobalId, Image, Intrinsic, Lanes, Op, Scalar, Type};

use super::Var;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Variable(Var),
    Global(GlobalId),
    /// A constant that is declared under a name.
    Named(Const),
    /// Never negative, infinite or NaN.
    Literal(Scalar, u64),
    /// A member of a value of this struct or block type.
    Member(Box<Expr>, Type, u32),
    Swizzle(Box<Expr>, Lanes),
    Index(Box<Expr>, Box<Expr>),
    Length(Box<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    Conditional(Box<[Expr; 3]>),
    Call(Callee, Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Callee {
    Builtin(Cow<'static, str>),
    Constructor(Type),
    /// The constructor that joins a texture and a sampler.
    Combine(Image),
    Function(FunctionId),
    /// The first argument is the subroutine uniform.
    Subroutine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// A `*` whose operands may not change places.
    MatrixMultiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Equal,
    NotEqual,
    /// Of floats, `!(a < b)` is not `a >= b`.
    Compare {
        how: Comparison,
        of_floats: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl Comparison {
    /// The same test with its operands exchanged.
    pub fn mirrored(self) -> Comparison {
        match self {
            Comparison::Less => Comparison::Greater,
            Comparison::LessEqual => Comparison::GreaterEqual,
            Comparison::Greater => Comparison::Less,
            Comparison::GreaterEqual => Comparison::LessEqual,
        }
    }

    fn inverted(self) -> Comparison {
        match self {
            Comparison::Less => Comparison::GreaterEqual,
            Comparison::LessEqual => Comparison::Greater,
            Comparison::Greater => Comparison::LessEqual,
            Comparison::GreaterEqual => Comparison::Less,
        }
    }
}

impl Binary {
    pub fn symbol(self) -> &'static str {
        match self {
            Binary::Add => "+",
            Binary::Subtract => "-",
            Binary::Multiply | Binary::MatrixMultiply => "*",
            Binary::Divide => "/",
            Binary::Remainder => "%",
            Binary::ShiftLeft => "<<",
            Binary::ShiftRight => ">>",
            Binary::BitAnd => "&",
            Binary::BitXor => "^",
            Binary::BitOr => "|",
            Binary::And => "&&",
            Binary::Or => "||",
            Binary::Equal => "==",
            Binary::NotEqual => "!=",
            Binary::Compare { how, .. } => match how {
                Comparison::Less => "<",
                Comparison::LessEqual => "<=",
                Comparison::Greater => ">",
                Comparison::GreaterEqual => ">=",
            },
        }
    }

    pub fn is_commutative(self) -> bool {
        use Binary::*;
        matches!(self, Add | Multiply | BitAnd | BitXor | BitOr | And | Or)
    }

    /// Whether there is an operator such as `+=`.
    pub fn has_assignment(self) -> bool {
        use Binary::*;
        !matches!(self, And | Or | Equal | NotEqual | Compare { .. })
    }
}

impl Expr {
    pub fn int(value: u32) -> Expr {
        Expr::Literal(Scalar::I32, value.into())
    }

    pub fn bool(value: bool) -> Expr {
        Expr::Literal(Scalar::Bool, value.into())
    }

    pub fn call(name: &'static str, arguments: Vec<Expr>) -> Expr {
        Expr::Call(Callee::Builtin(name.into()), arguments)
    }

    pub fn construct(ty: Type, arguments: Vec<Expr>) -> Expr {
        Expr::Call(Callee::Constructor(ty), arguments)
    }

    pub fn unary(op: Unary, operand: Expr) -> Expr {
        Expr::Unary(op, Box::new(operand))
    }

    /// `a + -b` is written `a - b`.
    pub fn binary(op: Binary, left: Expr, right: Expr) -> Expr {
        let (op, left, right) = match (op, left, right) {
            (Binary::Add, left, Expr::Unary(Unary::Negate, right)) => {
                (Binary::Subtract, left, *right)
            }
            (Binary::Subtract, left, Expr::Unary(Unary::Negate, right)) => {
                (Binary::Add, left, *right)
            }
            (Binary::Add, Expr::Unary(Unary::Negate, left), right) => {
                (Binary::Subtract, right, *left)
            }
            unchanged => unchanged,
        };
        Expr::Binary(op, Box::new(left), Box::new(right))
    }

    /// `condition ? yes : no`, or `&&` or `||` where that says the same.
    pub fn conditional(condition: Expr, yes: Expr, no: Expr) -> Expr {
        match (yes.as_bool(), no.as_bool()) {
            (Some(true), Some(false)) => condition,
            (Some(false), Some(true)) => condition.negated(),
            (_, Some(false)) => Expr::binary(Binary::And, condition, yes),
            (_, Some(true)) => Expr::binary(Binary::Or, condition.negated(), yes),
            (Some(true), _) => Expr::binary(Binary::Or, condition, no),
            (Some(false), _) => Expr::binary(Binary::And, condition.negated(), no),
            (None, None) => Expr::Conditional(Box::new(match condition {
                Expr::Unary(Unary::Not, opposite) => [*opposite, no, yes],
                condition => [condition, yes, no],
            })),
        }
    }

    pub fn index(self, index: Expr) -> Expr {
        Expr::Index(Box::new(self), Box::new(index))
    }

    /// One component of a vector of this width. A constant index out of range would not compile,
    /// and what it reaches is undefined, so the nearest will do.
    pub fn component(self, index: Expr, width: usize) -> Expr {
        match index {
            Expr::Literal(_, index) => self.swizzle([(index as usize).min(width - 1)]),
            Expr::Unary(Unary::Negate, inner) if matches!(*inner, Expr::Literal(..)) => {
                self.swizzle([0])
            }
            index => self.index(index),
        }
    }

    /// These components of a vector.
    pub fn swizzle(self, components: impl IntoIterator<Item = usize>) -> Expr {
        let components = components.into_iter();
        match self {
            Expr::Swizzle(vector, inner) => Expr::Swizzle(
                vector,
                Lanes::swizzle(components.map(|i| inner.get(i).component)),
            ),
            vector => Expr::Swizzle(Box::new(vector), Lanes::swizzle(components)),
        }
    }

    /// The opposite of a scalar condition.
    pub fn negated(self) -> Expr {
        match self {
            Expr::Literal(Scalar::Bool, bits) => Expr::bool(bits == 0),
            Expr::Unary(Unary::Not, operand) => *operand,
            Expr::Binary(Binary::Equal, left, right) => Expr::Binary(Binary::NotEqual, left, right),
            Expr::Binary(Binary::NotEqual, left, right) => Expr::Binary(Binary::Equal, left, right),
            Expr::Binary(Binary::Compare { how, of_floats }, left, right) if !of_floats => {
                let how = how.inverted();
                Expr::Binary(Binary::Compare { how, of_floats }, left, right)
            }
            other => Expr::unary(Unary::Not, other),
        }
    }

    fn as_bool(&self) -> Option<bool> {
        match *self {
            Expr::Literal(Scalar::Bool, bits) => Some(bits != 0),
            _ => None,
        }
    }

    /// Calls `visit` on this expression and on each in it.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        match self {
            Expr::Variable(_) | Expr::Global(_) | Expr::Named(_) | Expr::Literal(..) => {}
            Expr::Member(inner, ..)
            | Expr::Swizzle(inner, _)
            | Expr::Length(inner)
            | Expr::Unary(_, inner) => inner.walk(visit),
            Expr::Index(left, right) | Expr::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Expr::Conditional(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Expr::Call(_, arguments) => arguments.iter().for_each(|argument| argument.walk(visit)),
        }
    }

    /// Whether this expression or one in it passes the test.
    pub fn any(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |expr| is_found |= test(expr));
        is_found
    }

    /// Whether evaluating it may change anything.
    pub fn has_effect(&self) -> bool {
        self.any(|part| match part {
            Expr::Call(Callee::Builtin(name), _) => {
                let effects = Intrinsic::from_name(name).map(|one| Op::Intrinsic(one).effects());
                effects.is_some_and(Effects::are_observable)
                    || name.starts_with("atomic")
                    || name.starts_with("imageAtomic")
            }
            Expr::Call(callee, _) => matches!(callee, Callee::Function(_) | Callee::Subroutine),
            _ => false,
        })
    }

    /// How many expressions it consists of.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }
}
