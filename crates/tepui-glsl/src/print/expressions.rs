//! Writes expressions, with only the parentheses that they need.

use tepui_ir::{Scalar, Type};

use super::Printer;
use super::literals::{as_short_int, literal};
use super::names::{Item, swizzle_letters};
use crate::syntax::{Binary, Callee, Expr, Unary};

/// A matrix, array or struct of more parts than this, at all depths, takes several lines.
const MAX_PARTS_IN_LINE: usize = 12;

/// How tightly an expression binds, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

fn level(expr: &Expr) -> Level {
    match expr {
        Expr::Conditional(_) => Level::Conditional,
        Expr::Binary(op, ..) => operator_level(*op),
        // A swizzle after a number would be read as a part of it.
        Expr::Unary(..) | Expr::Literal(..) => Level::Prefix,
        _ => Level::Postfix,
    }
}

fn operator_level(op: Binary) -> Level {
    match op {
        Binary::Or => Level::Or,
        Binary::And => Level::And,
        Binary::BitOr => Level::BitOr,
        Binary::BitXor => Level::BitXor,
        Binary::BitAnd => Level::BitAnd,
        Binary::Equal | Binary::NotEqual => Level::Equality,
        Binary::Compare { .. } => Level::Order,
        Binary::ShiftLeft | Binary::ShiftRight => Level::Shift,
        Binary::Add | Binary::Subtract => Level::Sum,
        Binary::Multiply | Binary::MatrixMultiply | Binary::Divide | Binary::Remainder => {
            Level::Product
        }
    }
}

impl Printer<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) {
        match expr {
            Expr::Variable(var) => self.text.token(self.names.get(Item::Local(*var))),
            Expr::Global(id) => self.text.token(self.names.get(Item::Global(*id))),
            Expr::Named(constant) => self.text.token(self.names.get(Item::Constant(*constant))),
            Expr::Literal(scalar, bits) => {
                self.text
                    .token(&literal(*scalar, *bits, self.dialect.minify))
            }
            Expr::Member(whole, ty, index) => {
                if !matches!(**whole, Expr::Global(id) if self.names.get(Item::Global(id)).is_empty())
                {
                    self.postfix(whole, ".");
                }
                self.text.token(self.names.member(*ty, *index as usize));
            }
            Expr::Swizzle(vector, lanes) => {
                self.postfix(vector, ".");
                self.text
                    .token(&swizzle_letters(lanes.iter().map(|lane| lane.component)));
            }
            Expr::Index(whole, index) => {
                self.postfix(whole, "[");
                self.expression(index);
                self.text.token("]");
            }
            Expr::Length(array) => self.postfix(array, ".length()"),
            Expr::Unary(op, operand) => {
                self.text.token(match op {
                    Unary::Negate => "-",
                    Unary::Not => "!",
                    Unary::Complement => "~",
                });
                self.operand(operand, level(operand) < Level::Prefix);
            }
            Expr::Binary(op, left, right) => self.binary(*op, left, right),
            Expr::Conditional(parts) => {
                let [condition, yes, no] = &**parts;
                self.operand(condition, level(condition) == Level::Conditional);
                self.text.infix("?");
                self.operand(
                    yes,
                    level(yes) == Level::Conditional && !self.dialect.minify,
                );
                self.text.infix(":");
                self.expression(no);
            }
            Expr::Call(callee, arguments) => self.call(callee, arguments),
        }
    }

    fn operand(&mut self, expr: &Expr, is_enclosed: bool) {
        if is_enclosed {
            self.text.token("(");
        }
        self.expression(expr);
        if is_enclosed {
            self.text.token(")");
        }
    }

    fn postfix(&mut self, whole: &Expr, token: &str) {
        self.operand(whole, level(whole) < Level::Postfix);
        self.text.token(token);
    }

    fn binary<'e>(&mut self, op: Binary, mut left: &'e Expr, mut right: &'e Expr) {
        let own = operator_level(op);
        // `b * c * a` is `a * (b * c)`, bit for bit.
        if matches!(own, Level::Sum | Level::Product)
            && op.is_commutative()
            && level(right) == own
            && level(left) > own
        {
            (left, right) = (right, left);
        }
        // Few readers know how the operators on bits bind.
        let is_on_bits = matches!(
            own,
            Level::BitOr | Level::BitXor | Level::BitAnd | Level::Shift
        );
        let is_unclear = |operand: &Expr| {
            !self.dialect.minify
                && is_on_bits
                && matches!(operand, Expr::Binary(inner, ..) if *inner != op)
        };
        let is_associative = matches!(right, Expr::Binary(inner, ..) if *inner == op)
            && matches!(op, Binary::And | Binary::Or);
        let enclose_left = level(left) < own || is_unclear(left);
        let enclose_right = (level(right) <= own && !is_associative) || is_unclear(right);
        self.operand(left, enclose_left);
        self.text.infix(op.symbol());
        self.operand(right, enclose_right);
    }

    fn call(&mut self, callee: &Callee, mut arguments: &[Expr]) {
        let mut built = None;
        match callee {
            Callee::Builtin(name) => {
                if self.names.hides(name) {
                    self.hidden = Some(name.to_string());
                }
                if tepui_ir::Intrinsic::from_name(name)
                    .is_some_and(tepui_ir::Intrinsic::is_statement)
                {
                    return self.text.token(name);
                }
                self.text.token(name);
            }
            Callee::Constructor(ty) => {
                let name = self.element_name(*ty).into_owned();
                self.text.token(&name);
                self.dimensions(*ty);
                built = Some(*ty);
            }
            Callee::Combine(image) => self.text.token(&image.type_name("sampler")),
            Callee::Function(id) => self.text.token(self.names.get(Item::Function(*id))),
            Callee::Subroutine => {
                if let Some((uniform, others)) = arguments.split_first() {
                    self.expression(uniform);
                    arguments = others;
                }
            }
        }
        self.text.token("(");
        match built {
            Some(ty) if self.is_table(ty, arguments) => self.table(ty, arguments),
            _ => {
                for (position, argument) in arguments.iter().enumerate() {
                    if position > 0 {
                        self.text.word(",");
                    }
                    self.argument(argument, built);
                }
            }
        }
        self.text.token(")");
    }

    fn is_table(&self, ty: Type, parts: &[Expr]) -> bool {
        let size = || parts.iter().map(Expr::size).sum::<usize>();
        !self.dialect.minify && !ty.is_scalar_or_vector() && size() > MAX_PARTS_IN_LINE
    }

    /// A line for each column, element or member, but as many numbers of an array as fit.
    fn table(&mut self, ty: Type, parts: &[Expr]) {
        let is_of_numbers = self
            .module
            .types
            .as_array(ty)
            .is_some_and(|array| array.0.is_scalar());
        let per_line = if ty.is_matrix() {
            parts.len() / ty.columns()
        } else {
            1
        };
        self.text.indent();
        for (position, part) in parts.iter().enumerate() {
            if position > 0 {
                self.text.token(",");
            }
            let starts_line = match is_of_numbers {
                true => position == 0 || self.text.is_line_full(),
                false => position % per_line.max(1) == 0,
            };
            match starts_line {
                true => self.text.end_line(),
                false => self.text.space(),
            }
            self.expression(part);
        }
        self.text.dedent();
    }

    /// The constructor of a vector or matrix converts, so in minified text `1` stands for `1.`.
    fn argument(&mut self, argument: &Expr, built: Option<Type>) {
        let (sign, magnitude) = match argument {
            // As an `int`, `-0` would lose its sign.
            Expr::Unary(Unary::Negate, inner) if !matches!(**inner, Expr::Literal(_, 0)) => {
                ("-", &**inner)
            }
            _ => ("", argument),
        };
        let converts_to =
            |scalar: Scalar| self.dialect.minify && built.and_then(Type::component) == Some(scalar);
        match *magnitude {
            Expr::Literal(scalar, bits) if converts_to(scalar) => {
                match as_short_int(scalar, bits) {
                    Some(digits) => self.text.token(&format!("{sign}{digits}")),
                    None => self.expression(argument),
                }
            }
            _ => self.expression(argument),
        }
    }
}
