//! Inserts the casts that the survey has planned.

use rustc_hash::FxHashMap;
use tepui_ir::{Alu, Builder, Inst, Op, Operands, Precision, Value};

use crate::lower::rewrite::Rewriter;

#[derive(Default)]
pub struct Casts {
    /// The values whose cast serves all their users.
    pub raised: FxHashMap<Value, Precision>,
    /// For an instruction, each operand to cast: its position, old value and precision.
    pub operands: FxHashMap<Value, Vec<(usize, Value, Precision)>>,
    /// The cast of a local value, which follows its definition so that all users share it.
    pub shared: FxHashMap<(Value, Precision), Option<Value>>,
}

impl Casts {
    pub fn add(&mut self, user: Value, position: usize, operand: Value, precision: Precision) {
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

    fn defined(&mut self, b: &mut Builder, old: Value, new: Value) -> Value {
        let new = self
            .raised
            .get(&old)
            .map_or(new, |&precision| cast(b, new, precision));
        for precision in [Precision::Low, Precision::Medium, Precision::High] {
            if let Some(slot) = self.shared.get_mut(&(old, precision)) {
                *slot = Some(cast(b, new, precision));
            }
        }
        new
    }
}
