//! Runs an instruction that computes: from its sources to its destination, flags and accumulator.

use super::flags::{holds, order};
use super::value::{Value, Values, convert, from_half, to_half};
use super::{MAX_LANES, Outcome, Thread, Word, lanes_of};
use crate::isa::{
    Condition, Detail, Function, Instruction, Opcode, Operand, Place, Region, Special, Type,
};

/// The sources of an instruction, and its results.
#[derive(Default)]
pub(super) struct Lanes {
    pub count: usize,
    pub sources: [Values; 3],
    pub results: Values,
}

impl Lanes {
    /// Computes each result from the lane's number and its sources.
    #[inline(always)]
    pub fn map(&mut self, result: impl Fn(usize, [Value; 3]) -> Value) {
        let [a, b, c] = &self.sources;
        for lane in 0..self.count.min(MAX_LANES) {
            self.results[lane] = result(lane, [a[lane], b[lane], c[lane]]);
        }
    }
}

impl Thread {
    pub(super) fn compute(&mut self, instruction: &Instruction, lanes: &mut Lanes) -> Outcome {
        let channels = instruction
            .write_mask
            .map_or(u32::MAX, |mask| u32::from(mask) * 0x1111_1111);
        let predicate = self.predicate(instruction);
        // The predicate of `sel` picks a source, and disables no lane.
        let gate = if instruction.opcode == Opcode::Sel {
            Word::new(u32::MAX)
        } else {
            predicate
        };
        let mask = self.enabled(instruction) & channels & (gate.bits | gate.poison);
        if mask == 0 {
            return Ok(());
        }
        lanes.count = instruction.lanes;
        for (index, values) in lanes.sources.iter_mut().enumerate() {
            match instruction.sources.get(index) {
                Some(source) => self.read(instruction, source, values),
                None => values[..lanes.count].fill(Value::default()),
            }
        }
        let ty = self.evaluate(instruction, predicate, lanes);
        for lane in lanes_of(predicate.poison & mask) {
            lanes.results[lane].poison = u32::MAX;
        }
        self.retire(instruction, ty, lanes, mask)
    }

    /// Gives the type of the results, of which only the kind matters.
    fn evaluate(&self, instruction: &Instruction, predicate: Word, lanes: &mut Lanes) -> Type {
        let ty = instruction.sources[0].ty;
        let are_floats = ty.is_float();
        let is_nan = |value: Value| are_floats && value.float().is_nan();
        let pick = |first: bool, a: Value, b: Value, poison: u32| {
            let picked = if first { a } else { b };
            if poison == 0 {
                picked
            } else {
                Value::derived(picked.number, poison)
            }
        };
        match (instruction.opcode, instruction.condition) {
            (Opcode::Mov, _) => lanes.map(|_, [a, ..]| a),
            (Opcode::Sel, None) => {
                lanes.map(|lane, [a, b, _]| pick(predicate.bits >> lane & 1 != 0, a, b, 0))
            }
            (Opcode::Sel, Some(condition)) => lanes.map(|_, [a, b, _]| {
                let is_first = is_nan(b) || holds(condition, order(a, b, are_floats));
                pick(is_first, a, b, a.poison | b.poison)
            }),
            (Opcode::Csel, Some(condition)) => lanes.map(|_, [a, b, c]| {
                pick(
                    holds(condition, order(c, Value::default(), true)),
                    a,
                    b,
                    c.poison,
                )
            }),
            (opcode @ (Opcode::Cmp | Opcode::Cmpn), Some(condition)) => {
                lanes.map(|_, [a, b, _]| {
                    let is_true = match opcode == Opcode::Cmpn && is_nan(b) {
                        true => condition != Condition::NotEqual,
                        false => holds(condition, order(a, b, are_floats)),
                    };
                    Value::derived(-i64::from(is_true), a.poison | b.poison)
                });
                return Type::D;
            }
            (Opcode::F32To16, _) => {
                lanes.map(|_, [a, ..]| to_half(a));
                return Type::Uw;
            }
            (Opcode::F16To32, _) => {
                lanes.map(|_, [a, ..]| from_half(a));
                return Type::F;
            }
            _ if are_floats => self.float_arithmetic(instruction, lanes),
            _ => self.integer_arithmetic(instruction, lanes),
        }
        ty
    }

    fn retire(&mut self, instruction: &Instruction, ty: Type, lanes: &Lanes, mask: u32) -> Outcome {
        let mut to = instruction.destination;
        let is_comparison = matches!(instruction.opcode, Opcode::Cmp | Opcode::Cmpn);
        if is_comparison && to.ty.is_float() {
            to.ty = if to.ty == Type::F { Type::D } else { Type::W };
        }
        let mut converted = lanes.results;
        if instruction.saturates || !(ty.is_float() && to.ty.is_float()) {
            for value in &mut converted[..lanes.count] {
                *value = convert(*value, ty, to.ty, instruction.saturates);
            }
        }
        self.write(&to, &converted, mask)?;
        if to.is_accumulator() {
            self.widen_accumulator(
                if ty.is_float() {
                    &converted
                } else {
                    &lanes.results
                },
                mask,
            );
        }
        match instruction.condition {
            _ if matches!(instruction.opcode, Opcode::Sel | Opcode::Csel) => {}
            None => {}
            Some(condition) => self.set_flags(instruction, mask, |lane| {
                let value = converted[lane];
                let is_set = match condition {
                    _ if is_comparison => value.number != 0,
                    Condition::Overflow if to.ty.is_float() => value.float().is_infinite(),
                    Condition::Overflow => value.number != lanes.results[lane].number,
                    _ => holds(condition, order(value, Value::default(), to.ty.is_float())),
                };
                (is_set, value.poison)
            }),
        }
        self.write_second_results(instruction, lanes, &converted, mask)
    }

    /// The remainder of a division, or what goes to the accumulator besides the destination.
    fn write_second_results(
        &mut self,
        instruction: &Instruction,
        lanes: &Lanes,
        converted: &Values,
        mask: u32,
    ) -> Outcome {
        let to = instruction.destination;
        if let (Detail::Math(Function::Divide), Place::General(number, byte)) =
            (instruction.detail, to.place)
        {
            let place = Place::General(number + 1, byte);
            return self.write(
                &Operand { place, ..to },
                &super::integer::remainders(lanes),
                mask,
            );
        }
        if !instruction.writes_accumulator {
            return Ok(());
        }
        let values = self
            .accumulator_results(instruction, lanes)
            .unwrap_or(*converted);
        self.widen_accumulator(&values, mask);
        let place = Place::Special(Special::Accumulator(0), 0);
        let ty = if to.ty.bytes() > 4 { Type::Ud } else { to.ty };
        self.write(&Operand::new(place, ty, Region::row(1)), &values, mask)
    }
}
