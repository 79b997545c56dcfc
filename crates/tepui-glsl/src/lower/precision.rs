//! Makes each operation come out at the precision that the IR gives it.
//!
//! In GLSL an operation has the highest precision of its operands, and a constant has none. The
//! variables that set it in the source may be gone, so an operand is put back into one: a
//! `Convert` to its own type. Afterwards each instruction's mode has the precision of its value
//! as written.

use rustc_hash::FxHashMap;
use tepui_ir::{
    Alu, Body, Builder, FunctionId, ImageOp, Inst, Module, Op, Operands, Precision, TextureKind,
    Type, Value,
};

use super::rewrite::{Rewriter, rewrite};

pub fn keep(module: &mut Module, function: FunctionId, body: &Body) -> Body {
    let mut survey = Survey {
        module,
        body,
        written: vec![Precision::None; body.value_count()],
        casts: Casts::default(),
    };
    let params = module.function(function).params.iter();
    for (value, param) in body.params(Body::ROOT).iter().zip(params) {
        survey.written[value.index()] = param.precision;
    }
    // Where nothing says what a variable needs, it gets the most that this function uses.
    let mut highest = Precision::Medium;
    body.walk(Body::ROOT, &mut |value, inst| {
        survey.visit(value, inst);
        highest = highest.max(inst.mode.precision);
    });

    let Survey {
        written, mut casts, ..
    } = survey;
    let mut body = body.clone();
    for (index, written) in written.into_iter().enumerate() {
        let mode = body.mode_mut(Value::local(index));
        let known = [written, mode.precision]
            .into_iter()
            .find(|&p| p != Precision::None);
        mode.precision = known.unwrap_or(if module.version.is_es() {
            highest
        } else {
            Precision::None
        });
    }
    match casts.operands.is_empty() {
        true => body,
        false => rewrite(module, &body, &mut casts),
    }
}

struct Survey<'a> {
    module: &'a Module,
    body: &'a Body,
    /// The precision of each value's expression, once the casts are in place.
    written: Vec<Precision>,
    casts: Casts,
}

impl Survey<'_> {
    fn visit(&mut self, value: Value, inst: &Inst) {
        let operands = self.body.operands(inst);
        self.written[value.index()] = match inst.op {
            Op::Variable => inst.mode.precision,
            Op::Load | Op::Access => self.of_pointer(if inst.op == Op::Load {
                operands[0]
            } else {
                value
            }),
            Op::Extract(index) => self.of_part(self.ty(operands[0]), index, self.of(operands[0])),
            Op::Texture(texture) => match texture.kind {
                TextureKind::Sample | TextureKind::Fetch | TextureKind::Gather => {
                    self.of_pointer(operands[0])
                }
                _ => Precision::High,
            },
            Op::Image(ImageOp::Load | ImageOp::SubpassLoad) => self.of_pointer(operands[0]),
            Op::Image(_) | Op::Atomic(_) => Precision::High,
            Op::Call(callee) => self.module.function(callee).result_precision,
            Op::Alu(alu) => match fixed_precision(alu) {
                Some(fixed) => fixed,
                None => self.operation(value, inst, &operands[..deciding_operands(alu)]),
            },
            Op::Shuffle(_) | Op::Construct => self.operation(value, inst, operands),
            Op::Intrinsic(_) => self.operation(value, inst, &operands[..operands.len().min(1)]),
            _ => Precision::None,
        };
    }

    /// Plans the casts that an operation needs, and gives its precision with them.
    fn operation(&mut self, value: Value, inst: &Inst, operands: &[Value]) -> Precision {
        let wanted = inst.mode.precision;
        let natural = operands
            .iter()
            .map(|&operand| self.of(operand))
            .max()
            .unwrap_or_default();
        let is_castable = |ty: Type| ty.is_float() || ty.is_integer();
        let mut castable = (0..operands.len()).filter(|&i| is_castable(self.ty(operands[i])));
        // These round no operand but a constant.
        let only_moves = matches!(
            inst.op,
            Op::Shuffle(_)
                | Op::Construct
                | Op::Alu(Alu::Select | Alu::Convert | Alu::Neg | Alu::ExtractDynamic)
        );
        if wanted == Precision::None || natural == Precision::None || natural == wanted {
            return natural;
        }
        let positions: Vec<usize> = if natural < wanted {
            let constant = castable.clone().find(|&i| operands[i].is_const());
            let lifted = match only_moves {
                true => constant.filter(|&i| !self.is_always_exact(operands[i])),
                false => constant.or_else(|| castable.next()),
            };
            lifted.into_iter().collect()
        } else {
            // An integer holds the same value at a higher precision.
            let is_too_precise =
                |&i: &usize| self.ty(operands[i]).is_float() && self.of(operands[i]) > wanted;
            castable
                .filter(is_too_precise)
                .filter(|_| !only_moves)
                .collect()
        };
        if positions.is_empty() {
            return natural;
        }
        for position in positions {
            self.casts.add(value, position, operands[position], wanted);
        }
        wanted
    }

    /// Whether a constant is exact even at the least precision.
    fn is_always_exact(&self, constant: Value) -> bool {
        let constants = &self.module.constants;
        let scalar = self.ty(constant).component();
        let bits = constant
            .as_const()
            .and_then(|constant| constants.bits(constant));
        scalar.zip(bits).is_some_and(|(scalar, bits)| {
            let mut numbers = bits.iter().map(|&bits| scalar.decode(bits));
            numbers.all(|number| number.abs() < 2.0 && (number * 256.0).fract() == 0.0)
        })
    }

    fn ty(&self, value: Value) -> Type {
        self.module.type_of(self.body, value)
    }

    fn of(&self, value: Value) -> Precision {
        let Some(inst) = self
            .body
            .definition(value)
            .filter(|inst| !inst.ty.is_bool())
        else {
            return Precision::None;
        };
        match (self.written[value.index()], inst.op) {
            (Precision::None, Op::Param | Op::Result) => inst.mode.precision,
            (written, _) => written,
        }
    }

    fn of_pointer(&self, pointer: Value) -> Precision {
        let (root, indices) = self.body.path(pointer);
        let mut precision = match root.as_global() {
            Some(global) => self.module.global(global).qualifiers.precision,
            None => self.of(root),
        };
        let mut ty = self.ty(root).pointee();
        for &index in indices {
            let index = self.module.as_integer(index).unwrap_or(0) as u32;
            precision = self.of_part(ty, index, precision);
            ty = self.module.types.part(ty, index);
        }
        // On the desktop, no qualifier means `highp`.
        match precision {
            Precision::None if !self.module.version.is_es() => Precision::High,
            declared => declared,
        }
    }

    fn of_part(&self, whole: Type, index: u32, of_whole: Precision) -> Precision {
        let member = self
            .module
            .types
            .as_struct(whole)
            .and_then(|s| s.members.get(index as usize));
        member.map_or(of_whole, |member| member.qualifiers.precision)
    }
}

/// The precision of the built-in functions that do not take it from their arguments.
fn fixed_precision(alu: Alu) -> Option<Precision> {
    use Alu::*;
    match alu {
        BitCount | FindLsb | FindMsb => Some(Precision::Low),
        UnpackHalf2x16 | UnpackSnorm4x8 | UnpackUnorm4x8 => Some(Precision::Medium),
        MulHigh | FrexpSignificand | FrexpExponent | Ldexp | BitReverse | Bitcast | Repack
        | PackSnorm4x8 | PackUnorm4x8 | PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16
        | UnpackSnorm2x16 | UnpackUnorm2x16 => Some(Precision::High),
        _ => None,
    }
}

/// How many of the first operands decide the precision: counts, offsets and indices do not.
fn deciding_operands(alu: Alu) -> usize {
    match alu {
        Alu::ShiftLeft | Alu::ShiftRight | Alu::BitfieldExtract | Alu::ExtractDynamic => 1,
        Alu::BitfieldInsert | Alu::InsertDynamic => 2,
        _ => alu.arity(),
    }
}

#[derive(Default)]
struct Casts {
    /// For an instruction, each operand to cast: its position, old value and precision.
    operands: FxHashMap<Value, Vec<(usize, Value, Precision)>>,
    /// The cast of a local value, which follows its definition so that all users share it.
    shared: FxHashMap<(Value, Precision), Option<Value>>,
}

impl Casts {
    fn add(&mut self, user: Value, position: usize, operand: Value, precision: Precision) {
        self.operands
            .entry(user)
            .or_default()
            .push((position, operand, precision));
        self.shared.insert((operand, precision), None);
    }
}

fn cast(b: &mut Builder, value: Value, precision: Precision) -> Value {
    let outer = std::mem::replace(&mut b.mode.precision, precision);
    let cast = b.push(Op::Alu(Alu::Convert), b.ty(value), &[value]);
    b.mode.precision = outer;
    if let Some(name) = b.body().definition(value).map(|inst| inst.origin.name) {
        b.suggest_name(cast, name);
    }
    cast
}

impl Rewriter for Casts {
    fn replace(
        &mut self,
        b: &mut Builder,
        old: Value,
        inst: &Inst,
        operands: &[Value],
    ) -> Option<Value> {
        let casts = self.operands.get(&old)?;
        let mut operands = Operands::from_slice(operands);
        for &(position, operand, precision) in casts {
            let shared = self.shared.get(&(operand, precision)).copied().flatten();
            operands[position] = shared.unwrap_or_else(|| cast(b, operands[position], precision));
        }
        Some(b.push(inst.op, inst.ty, &operands))
    }

    fn defined(&mut self, b: &mut Builder, old: Value, new: Value) {
        for precision in [Precision::Low, Precision::Medium, Precision::High] {
            if let Some(slot) = self.shared.get_mut(&(old, precision)) {
                *slot = Some(cast(b, new, precision));
            }
        }
    }
}
