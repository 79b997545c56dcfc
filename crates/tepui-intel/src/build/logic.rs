//! Booleans, which are words of all ones or all zeros, and the choices that they make.

use super::Builder;
use crate::code::{Class, Condition, DataType, Inst, Opcode, Operand, Predicate};

impl Builder {
    /// The predicate that holds where a boolean is true. A comparison with zero becomes a test of
    /// the value itself, which its own instruction may be able to make.
    pub fn predicate(&mut self, boolean: Operand) -> Predicate {
        let (mut boolean, mut is_inverted) = (self.plain(boolean).with_type(DataType::D), false);
        if let Some((Opcode::Not, [inner, ..])) = self.view(boolean) {
            (boolean, is_inverted) = (inner, true);
        }
        let tested = self.producer(boolean).and_then(|inst| {
            let [value, zero, _] = inst.sources;
            let is_test = inst.op == Opcode::Cmp && zero.number() == Some(0.0);
            value.plain_reg().filter(|_| is_test)?;
            Some((value, inst.condition?))
        });
        if boolean.reg().is_none() {
            boolean = self.moved(Operand::int(boolean.bits().unwrap_or(0) as i32));
        }
        let (mut test, mut condition) = tested.unwrap_or((boolean, Condition::NotEqual));
        // One flag then serves a test and its opposite.
        if condition == Condition::Equal {
            (condition, is_inverted) = (Condition::NotEqual, !is_inverted);
        }
        if condition == Condition::NotEqual && test.ty == DataType::Ud {
            test.ty = DataType::D;
        }
        Predicate {
            is_inverted,
            ..Predicate::new(test, condition)
        }
    }

    pub fn not(&mut self, x: Operand) -> Operand {
        self.op(Opcode::Not, DataType::D, &[x])
    }

    /// `And`, `Or` or `Xor`.
    pub fn logic(&mut self, op: Opcode, x: Operand, y: Operand) -> Operand {
        let sources = [x, y].map(|source| self.plain(source).with_type(DataType::D));
        let inverse = sources.map(|source| match self.view(source) {
            Some((Opcode::Not, [inner, ..])) => Some(inner),
            _ => None,
        });
        match (op, inverse) {
            (Opcode::And | Opcode::Or, [Some(x), Some(y)]) => {
                let dual = if op == Opcode::And {
                    Opcode::Or
                } else {
                    Opcode::And
                };
                let result = self.int_op(dual, x, y);
                self.not(result)
            }
            (_, [Some(inner), None] | [None, Some(inner)]) if self.device.inverts_logic_sources => {
                let other = sources[usize::from(inverse[0].is_some())];
                match other.bits() {
                    Some(0 | u32::MAX) => self.op(op, DataType::D, &sources),
                    _ if other.is_undefined() => other,
                    _ => {
                        let inst = Inst::new(op, DataType::D, &[inner.negated(), other]);
                        self.define(inst, Class::Varying)
                    }
                }
            }
            _ => self.op(op, DataType::D, &sources),
        }
    }

    pub fn select(&mut self, ty: DataType, boolean: Operand, yes: Operand, no: Operand) -> Operand {
        let (yes, no) = (self.as_type(yes, ty), self.as_type(no, ty));
        if let Some(op) = self.extreme_chosen(boolean, yes, no) {
            return self.op(op, ty, &[yes, no]);
        }
        match (boolean.bits(), yes.bits(), no.bits()) {
            _ if yes == no || no.is_undefined() || boolean.is_undefined() => yes,
            _ if yes.is_undefined() => no,
            (Some(0), ..) => no,
            (Some(_), ..) => yes,
            (_, Some(_), Some(0)) => self.masked(boolean, yes),
            (_, Some(0), Some(_)) if self.is_cheap_to_invert(boolean) => {
                let opposite = self.not(boolean);
                self.masked(opposite, no)
            }
            _ => {
                let predicate = self.predicate(boolean);
                let (predicate, sources) = match yes.is_immediate() {
                    true => (predicate.inverted(), [no, yes]),
                    false => (predicate, [yes, no]),
                };
                let mut inst = Inst::new(Opcode::Sel, ty, &sources);
                inst.predicate = Some(predicate);
                self.define(inst, Class::Varying)
            }
        }
    }

    /// `Min` or `Max`, if the boolean compares the two that it chooses between. That may give the
    /// other side for NaN.
    fn extreme_chosen(&self, boolean: Operand, yes: Operand, no: Operand) -> Option<Opcode> {
        let comparison = self
            .producer(boolean)
            .filter(|inst| inst.op == Opcode::Cmp)?;
        let condition = match comparison.sources {
            _ if self.is_exact || comparison.is_exact => return None,
            [x, y, _] if [x, y] == [yes, no] => comparison.condition?,
            [x, y, _] if [x, y] == [no, yes] => comparison.condition?.mirrored(),
            _ => return None,
        };
        match condition {
            Condition::Less | Condition::LessEqual => Some(Opcode::Min),
            Condition::Greater | Condition::GreaterEqual => Some(Opcode::Max),
            _ => None,
        }
    }

    /// A constant where a boolean is true, and else zero.
    fn masked(&mut self, boolean: Operand, constant: Operand) -> Operand {
        let result = self.logic(Opcode::And, boolean, constant);
        result.with_type(constant.ty)
    }

    fn is_cheap_to_invert(&self, boolean: Operand) -> bool {
        self.device.inverts_logic_sources || self.inverse_comparison(boolean).is_some()
    }

    /// The comparison that holds exactly where this one does not.
    pub fn inverse_comparison(&self, boolean: Operand) -> Option<Inst> {
        let inst = self.producer(boolean).filter(|i| i.op == Opcode::Cmp)?;
        let ([x, y, _], condition) = (inst.sources, inst.condition?);
        let has_inverse = x.ty != DataType::F || !condition.is_ordered();
        has_inverse.then(|| Inst::compare(condition.inverted(), x, y))
    }

    /// The boolean and the float, if a value is that float where the boolean holds and else zero.
    pub(super) fn float_choice(&self, value: Operand) -> Option<(Operand, Operand)> {
        match self.view(value.with_type(DataType::D))? {
            (Opcode::And, [boolean, constant, _]) if constant.is_immediate() => {
                let plain = boolean.negated_if(boolean.negate);
                let is_boolean = self.range(plain).is_within(-1.0, 0.0);
                is_boolean.then_some((boolean, constant.with_type(DataType::F)))
            }
            _ => None,
        }
    }
}
