//! Makes each operation come out at the precision that the IR gives it.
//!
//! In GLSL an operation has the highest precision of its operands, and a constant has none. The
//! variables that set it in the source may be gone, so an operand is put back into one: a
//! `Convert` to its own type. Afterwards each instruction's mode has the precision of its value
//! as written.

mod casts;

use rustc_hash::FxHashMap;
use tepui_ir::{
    Alu, Body, FunctionId, ImageOp, Inst, Module, Op, Precision, TextureKind, Type, Value,
};

use self::casts::Casts;
use super::rewrite::rewrite;

/// How many swizzles of swizzles are looked through.
const MAX_SWIZZLES: usize = 4;

pub fn keep(module: &mut Module, function: FunctionId, body: &Body) -> Body {
    let mut survey = Survey::of(module, function, body, FxHashMap::default());
    let raised = survey.values_to_raise();
    if !raised.is_empty() {
        survey = Survey::of(module, function, body, raised);
    }
    let Survey {
        written, mut casts, ..
    } = survey;

    // Where nothing says what a variable needs, it gets the most that this function uses.
    let mut highest = Precision::Medium;
    body.walk(Body::ROOT, &mut |_, inst| {
        highest = highest.max(inst.mode.precision)
    });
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
    match casts.operands.is_empty() && casts.raised.is_empty() {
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

impl<'a> Survey<'a> {
    fn of(
        module: &'a Module,
        function: FunctionId,
        body: &'a Body,
        raised: FxHashMap<Value, Precision>,
    ) -> Survey<'a> {
        let mut survey = Survey {
            module,
            body,
            written: vec![Precision::None; body.value_count()],
            casts: Casts {
                raised,
                ..Casts::default()
            },
        };
        let params = module.function(function).params.iter();
        for (value, param) in body.params(Body::ROOT).iter().zip(params) {
            survey.written[value.index()] = param.precision;
        }
        body.walk(Body::ROOT, &mut |value, inst| survey.visit(value, inst));
        survey
    }

    /// The values that are best kept at a higher precision from the start, as in
    /// `mediump vec4 texel = texture(...)`, because no operation wants them lower.
    fn values_to_raise(&self) -> FxHashMap<Value, Precision> {
        let mut raised = FxHashMap::default();
        for &(operand, precision) in self
            .casts
            .shared
            .keys()
            .filter(|cast| cast.1 > self.value(cast.0))
        {
            let least = raised.entry(self.swizzled(operand)).or_insert(precision);
            *least = precision.min(*least);
        }
        raised.retain(|&value, _| {
            self.body
                .definition(value)
                .is_some_and(|inst| inst.op != Op::Param)
        });
        self.body.walk(Body::ROOT, &mut |_, inst| {
            if !only_moves(inst.op)
                && matches!(inst.op, Op::Alu(_))
                && inst.mode.precision != Precision::None
            {
                for operand in self
                    .body
                    .operands(inst)
                    .iter()
                    .map(|&operand| self.swizzled(operand))
                {
                    if raised
                        .get(&operand)
                        .is_some_and(|&precision| inst.mode.precision < precision)
                    {
                        raised.remove(&operand);
                    }
                }
            }
        });
        raised
    }

    /// The vector that a value is a swizzle of, or else the value.
    fn swizzled(&self, mut value: Value) -> Value {
        for _ in 0..MAX_SWIZZLES {
            match self.body.view(value) {
                Some((Op::Shuffle(_) | Op::Extract(_), &[whole]))
                    if self.ty(whole).is_scalar_or_vector() =>
                {
                    value = whole
                }
                _ => break,
            }
        }
        value
    }

    fn visit(&mut self, value: Value, inst: &Inst) {
        let operands = self.body.operands(inst);
        self.written[value.index()] = match inst.op {
            Op::Variable => inst.mode.precision,
            Op::Load | Op::Access => self.pointee(if inst.op == Op::Load {
                operands[0]
            } else {
                value
            }),
            Op::Extract(index) => self.part(self.ty(operands[0]), index, self.value(operands[0])),
            Op::Texture(texture) => match texture.kind {
                TextureKind::Sample | TextureKind::Fetch | TextureKind::Gather => {
                    self.pointee(operands[0])
                }
                _ => Precision::High,
            },
            Op::Image(ImageOp::Load | ImageOp::SubpassLoad) => self.pointee(operands[0]),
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
            .map(|&operand| self.value(operand))
            .max()
            .unwrap_or_default();
        let is_castable = |ty: Type| ty.is_float() || ty.is_integer();
        let mut castable = (0..operands.len()).filter(|&i| is_castable(self.ty(operands[i])));
        let only_moves = only_moves(inst.op);
        if wanted == Precision::None || natural == Precision::None || natural == wanted {
            return natural;
        }
        let positions: Vec<usize> = if natural < wanted {
            let lifted = match only_moves {
                true => {
                    castable.find(|&i| operands[i].is_const() && !self.is_always_exact(operands[i]))
                }
                false => castable.min_by_key(|&i| operands[i].is_const()),
            };
            lifted.into_iter().collect()
        } else {
            // An integer holds the same value at a higher precision.
            let is_too_precise =
                |&i: &usize| self.ty(operands[i]).is_float() && self.value(operands[i]) > wanted;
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

    fn value(&self, value: Value) -> Precision {
        if let Some(&raised) = self.casts.raised.get(&value) {
            return raised;
        }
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

    fn pointee(&self, pointer: Value) -> Precision {
        let (root, indices) = self.body.path(pointer);
        let mut precision = match root.as_global() {
            Some(global) => self.module.global(global).qualifiers.precision,
            None => self.value(root),
        };
        let mut ty = self.ty(root).pointee();
        for &index in indices {
            let index = self.module.as_integer(index).unwrap_or(0) as u32;
            precision = self.part(ty, index, precision);
            ty = self.module.types.part(ty, index);
        }
        // On the desktop, no qualifier means `highp`.
        match precision {
            Precision::None if !self.module.version.is_es() => Precision::High,
            declared => declared,
        }
    }

    fn part(&self, whole: Type, index: u32, of_whole: Precision) -> Precision {
        let member = self
            .module
            .types
            .as_struct(whole)
            .and_then(|s| s.members.get(index as usize));
        member.map_or(of_whole, |member| member.qualifiers.precision)
    }
}

/// Whether an op rounds no operand but a constant.
fn only_moves(op: Op) -> bool {
    use Alu::*;
    matches!(
        op,
        Op::Shuffle(_) | Op::Construct | Op::Alu(Select | Convert | Neg | ExtractDynamic)
    )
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
