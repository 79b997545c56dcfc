//! Picks the values that a reader would want on a line of their own.

use tepui_ir::{Alu, Op, Operands, Value};

use super::{Code, splatted};

/// How many characters an expression may have, roughly.
const LINE: usize = 84;
/// An expression this long keeps the name that the source gave it.
const WORTH_ITS_NAME: usize = 28;
/// An expression shorter than this is no clearer in a temporary.
const WORTH_A_TEMPORARY: usize = 20;
/// The most operands of a call that are weighed against each other.
const MAX_OPERANDS: usize = 8;
const TEMPORARY: usize = 3;
const NUMBER: usize = 4;

/// For each value, whether it should not fold. `use_counts` tells which could.
pub fn cuts(code: &Code, use_counts: &[u32]) -> Vec<bool> {
    let mut meter = Meter {
        code,
        use_counts,
        widths: vec![0; code.body.value_count()],
        is_cut: vec![false; code.body.value_count()],
    };
    if !code.dialect.minify {
        code.timeline
            .order()
            .iter()
            .for_each(|&value| meter.measure(value));
    }
    meter.is_cut
}

struct Meter<'a> {
    code: &'a Code<'a>,
    use_counts: &'a [u32],
    widths: Vec<usize>,
    is_cut: Vec<bool>,
}

impl Meter<'_> {
    fn measure(&mut self, value: Value) {
        let inst = self.code.body.inst(value);
        let operands = self.code.body.operands(inst);
        // Each operand of these has a line of its own anyway.
        if matches!(inst.op, Op::Store | Op::StoreMasked(_) | Op::Loop(_))
            || inst.op.is_terminator()
        {
            return;
        }
        if inst.op == Op::Alu(Alu::Convert)
            && self.code.module.type_of(self.code.body, operands[0]) == inst.ty
        {
            self.is_cut[value.index()] = true;
            return;
        }
        // The scalar of a splat is cut, and not the splat.
        let unsplatted =
            |&operand: &Value| splatted(self.code.body, operand).map_or(operand, |splat| splat.0);
        let operands: Operands = operands.iter().map(unsplatted).collect();
        for &operand in &operands {
            if self.can_cut(operand, WORTH_ITS_NAME)
                && !self.code.body.inst(operand).origin.name.is_none()
            {
                self.is_cut[operand.index()] = true;
            }
        }
        let mut width = self.total(inst.op, &operands);
        // The parts of a matrix, array or struct go on lines of their own.
        while width > LINE && inst.op != Op::Construct && operands.len() <= MAX_OPERANDS {
            let candidates = operands
                .iter()
                .filter(|&&operand| self.can_cut(operand, WORTH_A_TEMPORARY));
            let Some(&widest) = candidates.max_by_key(|operand| self.widths[operand.index()])
            else {
                break;
            };
            self.is_cut[widest.index()] = true;
            width = self.total(inst.op, &operands);
        }
        self.widths[value.index()] = width;
    }

    fn can_cut(&self, value: Value, least: usize) -> bool {
        self.folds(value) && self.widths[value.index()] >= least && !self.is_path(value)
    }

    fn folds(&self, value: Value) -> bool {
        let definition = self.code.body.definition(value);
        definition.is_some_and(|inst| !matches!(inst.op, Op::Param | Op::Result | Op::Variable))
            && !self.is_cut[value.index()]
            && (self.use_counts[value.index()] == 1 || self.is_path(value))
    }

    /// Whether a value only names a part of a variable.
    fn is_path(&self, value: Value) -> bool {
        let body = self.code.body;
        match body.view(value) {
            Some((Op::Access | Op::Load, _)) => true,
            Some((Op::Shuffle(_) | Op::Extract(_), &[whole])) => {
                matches!(body.view(whole), Some((Op::Load, _)))
                    || self.use_counts.get(whole.index()) != Some(&1)
            }
            _ => false,
        }
    }

    fn total(&self, op: Op, operands: &[Value]) -> usize {
        use Alu::*;
        let own = match op {
            Op::Load => 0,
            Op::Access | Op::Extract(_) => 2,
            Op::Shuffle(lanes) if lanes.is_splat() => 1,
            Op::Shuffle(_) if operands.len() == 1 => 4,
            Op::Alu(MatrixMul | MatrixScale | Less | LessEqual | Equal | NotEqual) => 1,
            Op::Alu(Add | Sub | Mul | Div | Neg | Not | And | Or | Select) => 1,
            Op::Alu(alu) => alu.name().len() + 2,
            _ => 10,
        };
        let separators = 2 * operands.len().saturating_sub(1);
        let widths = operands.iter().map(|&operand| self.as_operand(operand));
        widths.fold(own + separators, usize::saturating_add)
    }

    fn as_operand(&self, value: Value) -> usize {
        let module = self.code.module;
        if let Some(constant) = value.as_const() {
            return match module.constants.as_splat_bits(constant) {
                Some(_) => NUMBER,
                None => (NUMBER + 1) * (1 + module.constants.ty(constant).width()),
            };
        }
        let name = match value.as_global() {
            Some(global) => module.global(global).name,
            None if self.folds(value) => return self.widths[value.index()],
            None => self.code.body.inst(value).origin.name,
        };
        match name.is_none() {
            true => TEMPORARY,
            false => module.names.text(name).len(),
        }
    }
}
