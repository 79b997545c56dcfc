//! `algebra`: rules that give a simpler value for one instruction, a file for each family of ops.
//!
//! A rule may emit instructions, but only ones simpler than that which it replaces. One that can
//! change a result says how, and does not apply to an `exact` instruction. None inverts an ordered
//! comparison, makes a finite constant infinite, or decides whether a value is NaN.

mod arithmetic;
mod composites;
mod conversions;
mod functions;
mod loads;
mod logic;
mod shuffles;

use smallvec::SmallVec;
use tepui_ir::{Alu, Op, Type, Value};

use crate::rebuild::Folder;

pub use shuffles::{gather, trace};

/// The operands are never all known constants, since those fold first.
#[inline(always)]
pub fn apply(b: &mut Folder, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    match op {
        Op::Alu(alu) => apply_alu(b, alu, ty, operands),
        Op::Shuffle(lanes) => shuffles::shuffle(b, ty, lanes, operands),
        Op::Extract(index) => composites::extract(b, ty, operands[0], index),
        Op::Construct => composites::construct(b, ty, operands),
        Op::Load => loads::load(b, operands[0]),
        Op::Intrinsic(tepui_ir::Intrinsic::NonUniform) => {
            operands[0].is_const().then_some(operands[0])
        }
        _ => None,
    }
}

#[inline(always)]
fn apply_alu(b: &mut Folder, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
    use Alu::*;
    if operands.iter().any(|operand| operand.is_const())
        && let Some(value) = normalise_operands(b, alu, ty, operands)
    {
        return Some(value);
    }
    let simpler = match alu {
        Neg | Add | Sub | Mul | Div | Mod | Fma => arithmetic::apply(b, alu, ty, operands),
        Not | And | Or | Xor | ShiftLeft | ShiftRight | Equal | NotEqual | Less | LessEqual
        | Select | All | Any => logic::apply(b, alu, ty, operands),
        Convert | Bitcast | Repack => conversions::apply(b, alu, ty, operands[0]),
        ExtractDynamic | InsertDynamic => shuffles::constant_index(b, alu, ty, operands),
        _ => functions::apply(b, alu, ty, operands),
    };
    match simpler {
        None if ty.is_vector() => shuffles::compute_splat_once(b, alu, ty, operands),
        _ => simpler,
    }
}

/// Puts the constant of a commutative op on the right, where the rules look for it, and reads an
/// undefined operand as zero, which is what a shader that forgot to initialise it expects.
fn normalise_operands(b: &mut Folder, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
    let is_misplaced = alu.is_commutative() && operands[0].is_const() && !operands[1].is_const();
    let is_unwritten = |b: &Folder, value: Value| {
        b.is_undefined(value) && b.ty(value).is_scalar_or_vector() && alu != Alu::Select
    };
    if !is_misplaced && !operands.iter().any(|&operand| is_unwritten(b, operand)) {
        return None;
    }
    let mut normal = SmallVec::<[Value; 4]>::from_slice(operands);
    for operand in &mut normal {
        if is_unwritten(b, *operand) {
            *operand = b.number_like(*operand, 0.0);
        }
    }
    if is_misplaced {
        normal.swap(0, 1);
    }
    Some(b.alu(alu, ty, &normal))
}

/// What a rule sees of an operand.
#[derive(Clone, Copy)]
enum View {
    /// A known constant whose components are all this number.
    Splat(f64),
    /// Any other known constant.
    Constant,
    Unary(Alu, Value),
    Binary(Alu, Value, Value),
    Ternary(Alu, Value, Value, Value),
    Other,
}

impl View {
    fn is_constant(self) -> bool {
        matches!(self, View::Splat(_) | View::Constant)
    }
}

impl Folder<'_> {
    /// An instruction of another mode is opaque: merging it would change its precision, or lose
    /// the rounding that `precise` asks for. Booleans have neither.
    #[inline(always)]
    fn view(&self, value: Value) -> View {
        if let Some(constant) = value.as_const() {
            let constants = &self.module().constants;
            return match constants.as_splat(constant) {
                Some(number) => View::Splat(number),
                None if constants.is_known(constant) => View::Constant,
                None => View::Other,
            };
        }
        let Some(inst) = self.body().definition(value) else {
            return View::Other;
        };
        match (inst.op, self.body().operands(inst)) {
            (Op::Alu(Alu::Not), &[x]) if inst.ty.is_bool() => View::Unary(Alu::Not, x),
            _ if inst.mode != self.raw.mode => View::Other,
            (Op::Alu(alu), &[x]) => View::Unary(alu, x),
            (Op::Alu(alu), &[x, y]) => View::Binary(alu, x, y),
            (Op::Alu(alu), &[x, y, z]) => View::Ternary(alu, x, y, z),
            _ => View::Other,
        }
    }

    /// Whether a rule may round otherwise, and ignore NaN and the sign of zero.
    fn may_approximate(&self, ty: Type) -> bool {
        !ty.is_float() || !self.raw.mode.exact
    }

    /// Whether a value is a known scalar or vector whose every component passes a test.
    fn all_components(&self, value: Value, test: impl Fn(f64) -> bool) -> bool {
        let bits = value
            .as_const()
            .and_then(|constant| self.module().constants.bits(constant));
        match (bits, self.ty(value).component()) {
            (Some(bits), Some(scalar)) => bits.iter().all(|&bits| test(scalar.decode(bits))),
            _ => false,
        }
    }

    /// A constant of the type of `like`.
    fn number_like(&mut self, like: Value, number: f64) -> Value {
        self.raw.splat_number(self.ty(like), number)
    }

    /// An op whose result has the type of its first operand.
    fn same(&mut self, alu: Alu, operands: &[Value]) -> Value {
        self.alu(alu, self.ty(operands[0]), operands)
    }
}
