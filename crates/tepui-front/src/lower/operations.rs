//! GLSL's operators and constructors as IR. The checker folds constant expressions with the same
//! code, so that an expression means the same whether or not it is constant.

use tepui_ir::{Alu, ArrayLength, Builder, Lane, Lanes, Op, Operands, Scalar, Type, Value};
use tepui_source::Name;

use crate::tree::{BinaryOp, ExprKind};

/// Arrays are compared in a loop where the whole value has more leaves than this.
const MAX_UNROLLED_LEAVES: u32 = 64;

/// The value of an expression that only computes, from those of its operands.
pub fn apply(b: &mut Builder, kind: ExprKind, ty: Type, operands: &[Value]) -> Option<Value> {
    Some(match (kind, operands) {
        (ExprKind::Part(_, index), &[whole]) => b.extract(whole, index),
        (ExprKind::Swizzle(_, lanes), _) => b.shuffle(operands, lanes),
        (ExprKind::Unary(alu, _), _) => component_wise(b, alu, ty, operands),
        (ExprKind::Binary(op, ..), &[left, right]) => binary(b, op, ty, left, right),
        (ExprKind::Convert(_), &[value]) => convert(b, value, ty),
        (ExprKind::Construct(_), _) => construct(b, ty, operands),
        (ExprKind::Conditional(..), &[condition, yes, no]) => {
            match (condition.as_const()).and_then(|c| b.module.constants.as_splat_bits(c)) {
                Some(0) => no,
                Some(_) => yes,
                None if ty.is_scalar_or_vector() => select(b, condition, yes, no),
                None => return None,
            }
        }
        _ => return None,
    })
}

pub fn convert(b: &mut Builder, value: Value, to: Type) -> Value {
    to.component().map_or(value, |to| b.convert(value, to))
}

pub fn select(b: &mut Builder, condition: Value, yes: Value, no: Value) -> Value {
    let ty = b.ty(yes);
    let condition = b.splat(condition, ty.width());
    b.alu(Alu::Select, ty, &[condition, yes, no])
}

/// An op on each component, where a scalar operand stands for all.
#[inline]
pub fn component_wise(b: &mut Builder, alu: Alu, ty: Type, operands: &[Value]) -> Value {
    match *operands {
        _ if ty.is_matrix() => b.alu_by_columns(alu, ty, operands),
        [left, right] if ty.is_vector() => {
            let widened = [b.splat(left, ty.width()), b.splat(right, ty.width())];
            b.alu(alu, ty, &widened)
        }
        _ => b.alu(alu, ty, operands),
    }
}

/// A binary operator whose operands have both been evaluated.
pub fn binary(b: &mut Builder, op: BinaryOp, ty: Type, left: Value, right: Value) -> Value {
    let alu = match op {
        BinaryOp::Mul => return multiply(b, ty, left, right),
        BinaryOp::Equal => return compare(b, Alu::Equal, left, right),
        BinaryOp::NotEqual => return compare(b, Alu::NotEqual, left, right),
        BinaryOp::Greater => return b.alu(Alu::Less, ty, &[right, left]),
        BinaryOp::GreaterEqual => return b.alu(Alu::LessEqual, ty, &[right, left]),
        BinaryOp::Sequence => return right,
        BinaryOp::Add => Alu::Add,
        BinaryOp::Sub => Alu::Sub,
        BinaryOp::Div => Alu::Div,
        BinaryOp::Mod => Alu::Mod,
        BinaryOp::ShiftLeft => Alu::ShiftLeft,
        BinaryOp::ShiftRight => Alu::ShiftRight,
        BinaryOp::BitAnd | BinaryOp::And => Alu::And,
        BinaryOp::BitOr | BinaryOp::Or => Alu::Or,
        BinaryOp::BitXor => Alu::Xor,
        BinaryOp::Xor => Alu::NotEqual,
        BinaryOp::Less => Alu::Less,
        BinaryOp::LessEqual => Alu::LessEqual,
    };
    component_wise(b, alu, ty, &[left, right])
}

fn multiply(b: &mut Builder, ty: Type, left: Value, right: Value) -> Value {
    let (left_type, right_type) = (b.ty(left), b.ty(right));
    if !left_type.is_matrix() && !right_type.is_matrix() {
        component_wise(b, Alu::Mul, ty, &[left, right])
    } else if right_type.is_scalar() {
        b.alu(Alu::MatrixScale, ty, &[left, right])
    } else if left_type.is_scalar() {
        b.alu(Alu::MatrixScale, ty, &[right, left])
    } else {
        b.alu(Alu::MatrixMul, ty, &[left, right])
    }
}

/// `==` or `!=` of two whole values.
fn compare(b: &mut Builder, test: Alu, left: Value, right: Value) -> Value {
    let leaves = b.module.types.contents(b.ty(left)).leaves;
    let is_constant = left.is_const() && right.is_const() && leaves != u32::MAX;
    let (across_vector, join) = match test {
        Alu::Equal => (Alu::All, Alu::And),
        _ => (Alu::Any, Alu::Or),
    };
    let comparison = Comparison {
        test,
        across_vector,
        join,
        unrolls: is_constant || leaves <= MAX_UNROLLED_LEAVES,
    };
    comparison.of(b, left, right)
}

#[derive(Clone, Copy)]
struct Comparison {
    test: Alu,
    across_vector: Alu,
    join: Alu,
    unrolls: bool,
}

impl Comparison {
    fn of(self, b: &mut Builder, left: Value, right: Value) -> Value {
        let ty = b.ty(left);
        if ty.is_scalar_or_vector() {
            let each = b.alu(self.test, ty.with_component(Scalar::Bool), &[left, right]);
            return match ty.is_scalar() {
                true => each,
                false => b.alu(self.across_vector, Type::BOOL, &[each]),
            };
        }
        if let Some((_, length)) = b.module.types.as_array(ty)
            && !self.unrolls
        {
            return self.in_a_loop(b, length, left, right);
        }
        let mut result = None;
        for index in 0..b.module.types.part_count(ty).unwrap_or(0) {
            let parts = (b.extract(left, index), b.extract(right, index));
            let part = self.of(b, parts.0, parts.1);
            result = Some(match result {
                Some(so_far) => b.alu(self.join, Type::BOOL, &[so_far, part]),
                None => part,
            });
        }
        result.unwrap_or_else(|| b.bool(self.test == Alu::Equal))
    }

    fn in_a_loop(self, b: &mut Builder, length: ArrayLength, left: Value, right: Value) -> Value {
        let length = match length {
            ArrayLength::Specialised { length, .. } => b.convert(length.into(), Scalar::I32),
            other => b.int(other.for_layout() as i32),
        };
        let arrays = [left, right].map(|array| spill(b, array));
        let precision = std::mem::take(&mut b.mode.precision);
        let (zero, one, neutral) = (b.int(0), b.int(1), b.bool(self.test == Alu::Equal));
        let (counter, result) = (spill(b, zero), spill(b, neutral));

        let repeat = b.control(1);
        b.open(repeat, 0);
        let index = b.load(counter);
        let goes_on = b.alu(Alu::Less, Type::BOOL, &[index, length]);
        exit_unless(b, goes_on, Op::Break(repeat));
        let next = b.alu(Alu::Add, Type::I32, &[index, one]);
        b.store(counter, next);
        b.mode.precision = precision;
        let [left, right] = arrays.map(|array| {
            let element = b.access(array, &[index]);
            b.load(element)
        });
        let operands = [self.of(b, left, right), b.load(result)];
        let joined = b.alu(self.join, Type::BOOL, &operands);
        b.store(result, joined);
        b.terminate(Op::Continue(repeat), &[]);
        b.close();
        b.push(Op::Loop(repeat), Type::VOID, &[]);
        b.load(result)
    }
}

/// A pointer to a fresh variable that holds `value`.
pub fn spill(b: &mut Builder, value: Value) -> Value {
    let variable = b.variable(b.ty(value), Name::NONE);
    b.store(variable, value);
    variable
}

pub fn exit_unless(b: &mut Builder, condition: Value, exit: Op) {
    let branch = b.control(2);
    for (arm, terminator) in [Op::Yield, exit].into_iter().enumerate() {
        b.open(branch, arm);
        b.terminate(terminator, &[]);
        b.close();
    }
    b.push(Op::If(branch), Type::VOID, &[condition]);
}

pub fn construct(b: &mut Builder, ty: Type, arguments: &[Value]) -> Value {
    let Some(scalar) = ty.component() else {
        return b.construct(ty, arguments);
    };
    match *arguments {
        [only] if b.ty(only).is_scalar() => {
            let converted = b.convert(only, scalar);
            match ty.is_matrix() {
                true => diagonal_matrix(b, ty, converted),
                false => b.splat(converted, ty.width()),
            }
        }
        [only] if b.ty(only).is_matrix() && ty.is_matrix() => resize_matrix(b, ty, only),
        _ => from_components(b, ty, scalar, arguments),
    }
}

fn diagonal_matrix(b: &mut Builder, ty: Type, value: Value) -> Value {
    let zero = b.splat_number(ty.with_width(1), 0.0);
    let mut columns = Operands::new();
    for column in 0..ty.columns() {
        let rows = (0..ty.width()).map(|row| if row == column { value } else { zero });
        columns.push(b.concatenate(&rows.collect::<Operands>()));
    }
    b.construct(ty, &columns)
}

/// What the two shapes share comes from `source`, and the rest from the identity.
fn resize_matrix(b: &mut Builder, ty: Type, source: Value) -> Value {
    let source = convert(b, source, ty);
    let from = b.ty(source);
    if from == ty {
        return source;
    }
    let mut columns = Operands::new();
    for column in 0..ty.columns() {
        let mut parts = Operands::new();
        let mut filled = 0;
        if column < from.columns() {
            filled = from.width().min(ty.width());
            let whole = b.extract(source, column as u32);
            parts.push(b.shuffle(&[whole], Lanes::swizzle(0..filled)));
        }
        for row in filled..ty.width() {
            parts.push(b.splat_number(ty.with_width(1), f64::from(row == column)));
        }
        columns.push(b.concatenate(&parts));
    }
    b.construct(ty, &columns)
}

/// Fills each column of `ty` in turn with the components of the arguments.
fn from_components(b: &mut Builder, ty: Type, scalar: Scalar, arguments: &[Value]) -> Value {
    let mut missing = ty.columns() * ty.width();
    let (mut columns, mut sources, mut lanes) =
        (Operands::new(), Operands::new(), Lanes::default());
    for &argument in arguments {
        let from = b.ty(argument);
        for column in 0..from.columns() {
            let used = from.width().min(missing);
            if used == 0 {
                break;
            }
            missing -= used;
            let mut vector = match from.is_matrix() {
                true => b.extract(argument, column as u32),
                false => argument,
            };
            if from.component() != Some(scalar) {
                vector = b.shuffle(&[vector], Lanes::swizzle(0..used));
                vector = b.convert(vector, scalar);
            }
            for component in 0..used {
                if sources.last() != Some(&vector) {
                    sources.push(vector);
                }
                let source = sources.len() - 1;
                lanes.push(Lane { source, component });
                if lanes.count() == ty.width() {
                    columns.push(b.shuffle(&sources, std::mem::take(&mut lanes)));
                    sources.clear();
                }
            }
        }
    }
    match ty.is_matrix() {
        true => b.construct(ty, &columns),
        false => columns[0],
    }
}
