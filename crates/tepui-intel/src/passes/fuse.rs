//! Joins an instruction with those that compute its sources, where nothing else needs them:
//! `mad`, `lrp`, division, saturation, negation, and predicates in place of `sel`, `and` and `or`.
//!
//! It pays no heed to immediates, which `combine_constants` makes legal afterwards.

use crate::code::{Code, Condition, DataType, Effect, Inst, Opcode, Operand, Predicate, Reg};

/// Spreading a factor over a sum with a larger constant would lose the bits that cancel.
const MAX_SPREAD_ADDEND: f64 = 2.0;

struct Fuser<'a> {
    code: &'a mut Code,
    definitions: Vec<u32>,
    uses: Vec<u32>,
    /// Whether a register has a user that could not take in a product.
    has_other_use: Vec<bool>,
}

pub fn run(code: &mut Code) {
    let mut has_other_use = vec![false; code.regs.len()];
    for inst in code
        .insts
        .iter()
        .filter(|inst| !is_loose(inst, Opcode::Add))
    {
        inst.for_each_read(|reg| has_other_use[reg.index()] = true);
    }
    let mut fuser = Fuser {
        definitions: code.definitions(),
        uses: code.use_counts(),
        code,
        has_other_use,
    };
    fuser.sweep(|fuser, inst| match inst.op {
        Opcode::Add if is_loose(inst, Opcode::Add) => {
            (fuser.interpolation(inst)).or_else(|| fuser.multiply_add(inst))
        }
        Opcode::Not => fuser.inverse_comparison(inst),
        _ => None,
    });
    // The products that no sum has taken in are free for other rules.
    fuser.sweep(|fuser, inst| match inst.op {
        Opcode::Mul if is_loose(inst, Opcode::Mul) => {
            fuser.spread_product(inst).or_else(|| fuser.division(inst))
        }
        Opcode::Mov => fuser.modified_move(inst),
        _ => None,
    });
    fuser.negate_at_source();
    fuser.sweep(|fuser, inst| match inst.op {
        Opcode::Sel => fuser.predicated(inst),
        Opcode::And | Opcode::Or => fuser.chained_comparison(inst),
        _ => None,
    });
}

/// Whether an instruction is this op on floats, and may round otherwise.
fn is_loose(inst: &Inst, op: Opcode) -> bool {
    inst.op == op && inst.dst.ty == DataType::F && inst.is_plain() && !inst.is_exact
}

/// Another way to the result of an instruction.
fn replacement(inst: &Inst, op: Opcode, sources: &[Operand]) -> Inst {
    Inst::writing(op, inst.dst, sources).at(inst.location)
}

fn both_ways([x, y]: [Operand; 2]) -> [[Operand; 2]; 2] {
    [[x, y], [y, x]]
}

fn first_two(inst: &Inst) -> [Operand; 2] {
    [inst.sources[0], inst.sources[1]]
}

/// The instruction that computes the negation of what this one does.
fn negation(inst: &Inst) -> Option<Inst> {
    let negated: &[usize] = match inst.op {
        _ if inst.dst.ty != DataType::F || inst.saturates || inst.is_exact => return None,
        Opcode::Mul | Opcode::Fdiv | Opcode::Inv => &[0],
        Opcode::Add | Opcode::Mad | Opcode::Sel => &[0, 1],
        Opcode::Lrp => &[1, 2],
        _ => return None,
    };
    let mut new = inst.clone();
    negated
        .iter()
        .for_each(|&index| new.sources[index] = new.sources[index].negated());
    Some(new)
}

impl Fuser<'_> {
    /// Replaces each live, lane-wise instruction for which the rule gives another.
    fn sweep(&mut self, rule: impl Fn(&Fuser, &Inst) -> Option<Inst>) {
        for place in 0..self.code.insts.len() {
            let inst = &self.code.insts[place];
            let is_live = inst.dst.reg().is_some_and(|reg| self.uses[reg.index()] > 0);
            if is_live
                && inst.is_lane_wise()
                && let Some(new) = rule(self, inst)
            {
                new.for_each_read(|reg| self.uses[reg.index()] += 1);
                let old = std::mem::replace(&mut self.code.insts[place], new);
                old.for_each_read(|reg| release(self.code, &self.definitions, &mut self.uses, reg));
            }
        }
    }

    /// The lane-wise instruction that computes a value, but for its sign.
    fn producer(&self, value: Operand) -> Option<&Inst> {
        let place = self.definitions[value.whole_reg()?.index()];
        let inst = self.code.insts.get(place as usize)?;
        (inst.is_lane_wise() && !value.absolute).then_some(inst)
    }

    /// The same, if nothing else reads the value.
    fn private(&self, value: Operand) -> Option<&Inst> {
        self.producer(value).filter(|_| self.is_private(value))
    }

    fn is_private(&self, value: Operand) -> bool {
        value.reg().is_some_and(|reg| self.uses[reg.index()] == 1)
    }

    /// The two terms or factors of a value, with its sign.
    fn parts(&self, value: Operand, op: Opcode) -> Option<[Operand; 2]> {
        let [x, y] = first_two(self.producer(value).filter(|inst| is_loose(inst, op))?);
        Some([
            x.negated_if(value.negate),
            y.negated_if(value.negate && op == Opcode::Add),
        ])
    }

    fn private_parts(
        &self,
        value: Operand,
        op: Opcode,
    ) -> impl Iterator<Item = [Operand; 2]> + use<> {
        let parts = self.parts(value, op).filter(|_| self.is_private(value));
        parts.into_iter().flat_map(both_ways)
    }

    fn multiply_add(&self, sum: &Inst) -> Option<Inst> {
        let choices = both_ways(first_two(sum)).into_iter();
        let fusable = choices.filter_map(|[addend, product]| {
            let [x, y] = self.parts(product, Opcode::Mul)?;
            let is_private = self.is_private(product);
            let may_go = is_private || !self.has_other_use[product.reg()?.index()];
            let worth = (
                is_private,
                !x.is_immediate() && !y.is_immediate(),
                product.reg(),
            );
            may_go.then_some((worth, [addend, x, y]))
        });
        let (_, sources) = fusable.max_by_key(|choice| choice.0)?;
        Some(replacement(sum, Opcode::Mad, &sources))
    }

    /// `start + weight * (end - start)` and `start * (1 - weight) + end * weight`.
    fn interpolation(&self, sum: &Inst) -> Option<Inst> {
        for [other, product] in both_ways(first_two(sum)) {
            for [factor, inner] in self.private_parts(product, Opcode::Mul) {
                for [x, y] in self
                    .parts(inner, Opcode::Add)
                    .into_iter()
                    .flat_map(both_ways)
                {
                    if y == other.negated() && self.is_private(inner) {
                        return Some(replacement(sum, Opcode::Lrp, &[factor, x, other]));
                    }
                    let mut far = self.private_parts(other, Opcode::Mul);
                    if x.number() == Some(1.0)
                        && let Some([end, weight]) = far.find(|parts| parts[1] == y.negated())
                    {
                        return Some(replacement(sum, Opcode::Lrp, &[weight, end, factor]));
                    }
                }
            }
        }
        None
    }

    /// `(x + 1) * y`, and `(x + j) * k`.
    fn spread_product(&self, product: &Inst) -> Option<Inst> {
        both_ways(first_two(product))
            .into_iter()
            .find_map(|[sum, factor]| {
                let [x, addend] = self
                    .private_parts(sum, Opcode::Add)
                    .find(|p| p[1].is_immediate())?;
                let addend = match (addend.number()?, factor.number()) {
                    (j, Some(k)) if j.abs() <= MAX_SPREAD_ADDEND => Operand::float((j * k) as f32),
                    (j, _) if j.abs() == 1.0 => factor.negated_if(j < 0.0),
                    _ => return None,
                };
                Some(replacement(product, Opcode::Mad, &[addend, x, factor]))
            })
    }

    /// `x * (1 / y)`
    fn division(&self, product: &Inst) -> Option<Inst> {
        both_ways(first_two(product))
            .into_iter()
            .find_map(|[x, reciprocal]| {
                let inverse = self
                    .private(reciprocal)
                    .filter(|i| i.op == Opcode::Inv && i.is_plain())?;
                let divisor = inverse.sources[0].negated_if(reciprocal.negate);
                // A uniform reciprocal is one scalar instruction, and may leave a loop.
                let is_worth = !x.is_immediate()
                    && (!self.code.is_uniform(divisor) || self.code.is_uniform(x));
                is_worth.then(|| replacement(product, Opcode::Fdiv, &[x, divisor]))
            })
    }

    /// Has the instruction before saturate or negate.
    fn modified_move(&self, mov: &Inst) -> Option<Inst> {
        let source = mov.sources[0];
        let is_float = |inst: &Inst| inst.dst.ty == DataType::F;
        let producer = self
            .private(source)
            .filter(|&inst| is_float(inst) && inst.op.can_saturate())?;
        let mut new = match source.negate {
            _ if !is_float(mov) || source.ty != DataType::F => return None,
            true => negation(producer)?,
            false => producer.clone(),
        };
        new.saturates |= mov.saturates;
        new.dst = mov.dst;
        Some(new)
    }

    /// A message or an exit would need a move to negate a value.
    fn negate_at_source(&mut self) {
        for place in 0..self.code.insts.len() {
            let inst = &self.code.insts[place];
            let count = match &inst.message {
                Some(message) => message.payload.len(),
                None => usize::from(inst.effect == Effect::Passes),
            };
            for index in 0..count {
                let value = *taken(&mut self.code.insts[place], index);
                let producer = self
                    .private(value)
                    .filter(|_| value.negate && value.ty == DataType::F);
                if let Some((new, reg)) = producer.and_then(negation).zip(value.reg()) {
                    self.code.insts[self.definitions[reg.index()] as usize] = new;
                    taken(&mut self.code.insts[place], index).negate = false;
                }
            }
        }
    }

    fn inverse_comparison(&self, not: &Inst) -> Option<Inst> {
        let comparison = self
            .private(not.sources[0])
            .filter(|inst| inst.op == Opcode::Cmp)?;
        let ([x, y], condition) = (first_two(comparison), comparison.condition?);
        let mut new = Inst::compare(condition.inverted(), x, y).at(not.location);
        new.dst = not.dst.with_type(x.ty);
        (x.ty != DataType::F || !condition.is_ordered()).then_some(new)
    }

    /// Writes one side of a `sel` over the other, in the lanes that choose it.
    fn predicated(&self, sel: &Inst) -> Option<Inst> {
        let predicate = sel.predicate.filter(|_| !sel.saturates)?;
        let sides = both_ways(first_two(sel))
            .into_iter()
            .zip([predicate, predicate.inverted()]);
        sides.into_iter().find_map(|([chosen, base], predicate)| {
            let producer = self.private(chosen).filter(|_| !chosen.negate)?;
            let chooses = matches!(
                producer.op,
                Opcode::Sel | Opcode::Min | Opcode::Max | Opcode::Cmp
            );
            let is_worth = !self.code.is_uniform(chosen) && producer.op != Opcode::MulHigh;
            (is_worth && !chooses).then(|| Inst {
                dst: sel.dst.with_type(producer.dst.ty),
                predicate: Some(predicate),
                base,
                ..producer.clone()
            })
        })
    }

    /// Makes the second comparison only in the lanes that the first leaves undecided.
    fn chained_comparison(&self, logic: &Inst) -> Option<Inst> {
        let is_comparison = |value: Operand| {
            let place = value.plain_reg().map(|reg| self.definitions[reg.index()]);
            let inst = place.and_then(|place| self.code.insts.get(place as usize));
            inst.is_some_and(|inst| inst.op == Opcode::Cmp) && self.is_private(value)
        };
        let [x, y] = first_two(logic);
        let sides = if x.reg() < y.reg() {
            [[x, y], [y, x]]
        } else {
            [[y, x], [x, y]]
        };
        sides.into_iter().find_map(|[first, second]| {
            let comparison = self
                .private(second)
                .filter(|_| is_comparison(first) && is_comparison(second))?;
            let holds = Predicate::new(first.with_type(DataType::D), Condition::NotEqual);
            Some(Inst {
                dst: logic.dst.with_type(comparison.dst.ty),
                predicate: Some(if logic.op == Opcode::And {
                    holds
                } else {
                    holds.inverted()
                }),
                base: first,
                ..comparison.clone()
            })
        })
    }
}

/// A part of a payload, or else the source.
fn taken(inst: &mut Inst, index: usize) -> &mut Operand {
    match &mut inst.message {
        Some(message) => &mut message.payload[index],
        None => &mut inst.sources[index],
    }
}

/// Counts one use less. A rule keeps the sources of what it takes in, so this does not go deep.
fn release(code: &Code, definitions: &[u32], uses: &mut [u32], reg: Reg) {
    uses[reg.index()] -= 1;
    let producer = code.insts.get(definitions[reg.index()] as usize);
    if let Some(inst) = producer.filter(|inst| uses[reg.index()] == 0 && inst.is_lane_wise()) {
        inst.for_each_read(|source| release(code, definitions, uses, source));
    }
}
