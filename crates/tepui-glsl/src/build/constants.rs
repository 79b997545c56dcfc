//! Spells constants, and picks those that are declared under a name.

use tepui_ir::{
    ArrayLength, Body, Const, ConstData, GlobalId, Lanes, Module, Op, Scalar, ScalarKind, Type,
    TypeData, Value,
};
use tepui_source::{Diagnostic, Span};

use super::spelling::Spelling;
use crate::dialect::Dialect;
use crate::syntax::{Binary, Expr, Unary};

/// The most numbers that are spelled out for one constant that cannot be named in parts.
const MAX_SPELLED_LEAVES: u32 = 1 << 20;

pub struct ConstantWriter<'a> {
    module: &'a Module,
    dialect: &'a Dialect,
    is_named: Vec<bool>,
}

impl<'a> ConstantWriter<'a> {
    /// Names each expression over specialisation constants, and each array or struct that is
    /// used twice, so that the text grows no faster than the pool.
    pub fn new(
        module: &'a Module,
        dialect: &'a Dialect,
        globals: &[GlobalId],
        bodies: impl Iterator<Item = &'a Body>,
    ) -> Result<ConstantWriter<'a>, Diagnostic> {
        let mut uses = direct_uses(module, globals, bodies);
        let mut is_named = vec![false; uses.len()];
        for index in (0..uses.len()).rev() {
            let constant = Const::new(index);
            let ty = module.constants.ty(constant);
            let contents = module.types.contents(ty);
            let can_name = !dialect.assigns_in_parts(module, ty);
            let (parts, named) = match module.constants.data(constant) {
                _ if uses[index] == 0 => continue,
                ConstData::Expression(_, operands) => (operands, true),
                ConstData::Composite(parts) => {
                    (parts, !ty.is_numeric() && uses[index] > 1 && can_name)
                }
                _ => continue,
            };
            if contents.leaves > MAX_SPELLED_LEAVES
                && !(can_name && module.constants.is_known(constant))
            {
                let message = format!("a constant has more than {MAX_SPELLED_LEAVES} components");
                return Err(Diagnostic::error(Span::NONE, message));
            }
            is_named[index] = named;
            parts.iter().for_each(|part| uses[part.index()] += 1);
        }
        Ok(ConstantWriter {
            module,
            dialect,
            is_named,
        })
    }

    pub fn definitions(&self) -> Vec<(Const, Expr)> {
        let named = self
            .module
            .constants
            .iter()
            .filter(|constant| self.is_named[constant.index()]);
        named
            .map(|constant| (constant, self.definition(constant)))
            .collect()
    }

    pub fn expression(&self, constant: Const) -> Expr {
        match self.is_named[constant.index()] {
            true => Expr::Named(constant),
            false => self.definition(constant),
        }
    }

    /// Some components of a known or undefined scalar or vector.
    pub fn components(&self, value: Value, swizzle: Lanes) -> Option<Vec<Expr>> {
        let constants = &self.module.constants;
        let constant = value.as_const()?;
        let scalar = constants.ty(constant).component()?;
        let bits = if constants.is_undefined(constant) {
            &[0; 4]
        } else {
            constants.bits(constant)?
        };
        Some(
            swizzle
                .iter()
                .map(|lane| number(self.dialect, scalar, bits[lane.component]))
                .collect(),
        )
    }

    fn definition(&self, constant: Const) -> Expr {
        let ty = self.module.constants.ty(constant);
        let all = |parts: &[Const]| parts.iter().map(|&part| self.expression(part)).collect();
        match self.module.constants.data(constant) {
            ConstData::Bits(_) => {
                let numbers = self.components(constant.into(), Lanes::swizzle(0..ty.width()));
                vector(ty, numbers.unwrap_or_default())
            }
            ConstData::Composite(parts) => self
                .matrix(constant)
                .unwrap_or_else(|| Expr::construct(ty, all(parts))),
            ConstData::Undefined => self.zero(ty),
            ConstData::Specialisation(_) => Expr::Named(constant),
            ConstData::Expression(op, operands) => self.specialised(*op, ty, operands),
        }
    }

    /// `mat3(1.0)` for a diagonal matrix, or else its numbers in one list.
    fn matrix(&self, constant: Const) -> Option<Expr> {
        let numbers = self.module.numbers(constant)?;
        let (ty, scalar) = (numbers.ty, numbers.ty.component()?);
        let places =
            (0..ty.columns()).flat_map(|column| (0..ty.width()).map(move |row| (column, row)));
        let first = numbers.columns[0][0];
        let is_diagonal = places
            .clone()
            .all(|(c, r)| numbers.columns[c][r] == if c == r { first } else { 0 });
        let places = places.take(if is_diagonal { 1 } else { usize::MAX });
        Some(Expr::construct(
            ty,
            places
                .map(|(c, r)| number(self.dialect, scalar, numbers.columns[c][r]))
                .collect(),
        ))
    }

    fn zero(&self, ty: Type) -> Expr {
        let types = &self.module.types;
        match ty.component() {
            Some(scalar) => vector(ty, vec![Expr::Literal(scalar, 0)]),
            None => {
                let parts = 0..types.part_count(ty).unwrap_or(0);
                Expr::construct(
                    ty,
                    parts
                        .map(|index| self.zero(types.part(ty, index)))
                        .collect(),
                )
            }
        }
    }

    fn specialised(&self, op: Op, ty: Type, operands: &[Const]) -> Expr {
        let type_of = |position: usize| self.module.constants.ty(operands[position]);
        let part = |position: usize, index: usize| match type_of(position) {
            whole if whole.is_scalar() => self.expression(operands[position]),
            whole => part_of(
                self.module,
                self.expression(operands[position]),
                whole,
                index as u32,
            ),
        };
        let all = || {
            operands
                .iter()
                .map(|&operand| self.expression(operand))
                .collect()
        };
        match op {
            Op::Alu(alu) => Spelling {
                alu,
                ty,
                from: type_of(0),
                is_mirrored: false,
            }
            .apply(all()),
            Op::Extract(index) => part(0, index as usize),
            Op::Shuffle(lanes) => vector(
                ty,
                lanes
                    .iter()
                    .map(|lane| part(lane.source, lane.component))
                    .collect(),
            ),
            _ => Expr::construct(ty, all()),
        }
    }
}

pub fn number(dialect: &Dialect, scalar: Scalar, bits: u64) -> Expr {
    let sign = 1 << (scalar.bits() - 1);
    let negative = |magnitude: u64| Expr::unary(Unary::Negate, Expr::Literal(scalar, magnitude));
    match scalar.kind() {
        ScalarKind::Float if !scalar.decode(bits).is_finite() => non_finite(dialect, scalar, bits),
        ScalarKind::Float if bits & sign != 0 => negative(bits & !sign),
        // The least integer has no positive twin.
        ScalarKind::Signed if bits == sign => Expr::binary(
            Binary::Subtract,
            negative(sign - 1),
            Expr::Literal(scalar, 1),
        ),
        ScalarKind::Signed if bits & sign != 0 => negative(bits.wrapping_neg() & scalar.mask()),
        _ => Expr::Literal(scalar, bits),
    }
}

fn non_finite(dialect: &Dialect, scalar: Scalar, bits: u64) -> Expr {
    let word = |bits: u64| Expr::Literal(Scalar::U32, bits & Scalar::U32.mask());
    match scalar {
        Scalar::F32 if dialect.has_bit_casts => Expr::call("uintBitsToFloat", vec![word(bits)]),
        Scalar::F64 => {
            let halves = Expr::construct(
                Type::vector(Scalar::U32, 2),
                vec![word(bits), word(bits >> 32)],
            );
            Expr::call("packDouble2x32", vec![halves])
        }
        _ => {
            let value = scalar.decode(bits);
            let dividend = scalar.encode(if value.is_nan() { 0.0 } else { value.signum() });
            Expr::binary(
                Binary::Divide,
                number(dialect, scalar, dividend),
                Expr::Literal(scalar, 0),
            )
        }
    }
}

fn direct_uses<'a>(
    module: &Module,
    globals: &[GlobalId],
    bodies: impl Iterator<Item = &'a Body>,
) -> Vec<u32> {
    let mut uses = vec![0; module.constants.count()];
    let mut note = |constant: Const| uses[constant.index()] += 1;
    globals
        .iter()
        .filter_map(|&id| module.global(id).initialiser)
        .for_each(&mut note);
    for (_, data) in module.types.iter() {
        if let TypeData::Array(_, ArrayLength::Specialised { length, .. }) = *data {
            note(length);
        }
    }
    for body in bodies {
        body.walk(Body::ROOT, &mut |_, inst| {
            body.operands(inst)
                .iter()
                .filter_map(|operand| operand.as_const())
                .for_each(&mut note);
        });
    }
    uses
}

/// A scalar or vector from its components, of which one stands for all that are the same.
pub fn vector(ty: Type, mut components: Vec<Expr>) -> Expr {
    if components
        .iter()
        .all(|component| *component == components[0])
    {
        components.truncate(1);
    }
    match components.pop_if(|_| ty.is_scalar()) {
        Some(scalar) => scalar,
        None => Expr::construct(ty, components),
    }
}

/// A component, column, element or member of a value of type `ty`.
pub fn part_of(module: &Module, whole: Expr, ty: Type, index: u32) -> Expr {
    if ty.is_vector() {
        whole.swizzle([index as usize])
    } else if module.types.as_struct(ty).is_some() {
        Expr::Member(Box::new(whole), ty, index)
    } else {
        whole.index(Expr::int(index))
    }
}
