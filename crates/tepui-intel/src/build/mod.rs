//! Appends instructions, and on the way folds constants, applies algebra and numbers values.
//!
//! A value is an [`Operand`], so copies, negation and absolute values never become instructions
//! unless their user cannot take them. Immediates may stand anywhere, where the rules see them.

mod fold;
mod logic;
mod numbering;
mod ranges;
mod rules;

use tepui_opt::{Pass, PassSet};
use tepui_source::Location;

use self::numbering::Numbering;
use self::ranges::Range;
use crate::Device;
use crate::code::{
    Class, Code, Condition, DataType, Effect, Inst, Lanes, NOWHERE, Opcode, Operand, Predicate,
    Reg, Storage,
};

/// How many rules may be applied one inside another. This only bounds the stack.
const MAX_RULE_DEPTH: u32 = 8;

pub struct Builder {
    pub code: Code,
    pub device: &'static Device,
    /// These two go to each new instruction.
    pub is_exact: bool,
    pub location: Location,
    /// Whether the code serves only the width that it was made for.
    pub depends_on_width: bool,
    passes: PassSet,
    rule_depth: u32,
    numbering: Numbering,
    /// For each register that an instruction computes, its place and the values it can have.
    facts: Vec<(u32, Range)>,
}

impl Builder {
    /// With `shares_across_branches`, a value from a branch that has ended may serve again.
    pub fn new(
        width: u8,
        device: &'static Device,
        passes: PassSet,
        shares_across_branches: bool,
    ) -> Builder {
        Builder {
            code: Code::new(width),
            device,
            is_exact: false,
            location: Location::default(),
            depends_on_width: false,
            passes,
            rule_depth: 0,
            numbering: Numbering::new(shares_across_branches),
            facts: Vec::new(),
        }
    }

    /// Makes room for about so many instructions.
    pub fn reserve(&mut self, count: usize) {
        self.code.insts.reserve(count);
        self.code.regs.reserve(count);
        self.facts.reserve(count);
        self.numbering.reserve(count);
    }

    /// The number of lanes. Asking for it ties the code to it.
    pub fn width(&mut self) -> u8 {
        self.depends_on_width = true;
        self.code.width
    }

    /// Appends an instruction as it is.
    pub fn push(&mut self, inst: Inst) {
        self.numbering.follow(inst.op);
        self.code.insts.push(inst.at(self.location));
    }

    /// Gives the value of an instruction whose result has a word for each lane.
    pub fn emit(&mut self, mut inst: Inst) -> Operand {
        inst.is_exact |= self.is_exact;
        zero_undefined_sources(&mut inst);
        rules::put_immediate_last(&mut inst);
        if inst.base.is_null() && inst.dst.ty.bytes() == 4 {
            let mut known = fold::fold(&inst);
            let may_simplify =
                self.passes.contains(Pass::Algebra) && self.rule_depth < MAX_RULE_DEPTH;
            if known.is_none() && may_simplify {
                self.rule_depth += 1;
                known = self.simplify(&inst);
                self.rule_depth -= 1;
            }
            if let Some(value) = known {
                return value;
            }
        }
        self.define(inst, Class::Varying)
    }

    /// Gives an instruction new registers for its results, unless a twin has computed them.
    pub fn define(&mut self, mut inst: Inst, class: Class) -> Operand {
        let has_undefined = inst.sources.iter().any(|source| source.is_undefined());
        // A plain move of nothing is dropped later.
        if has_undefined && inst.copied().is_none() {
            zero_undefined_sources(&mut inst);
        }
        let is_pure = matches!(inst.effect, Effect::Free | Effect::Pinned);
        if is_pure
            && self.passes.contains(Pass::Cse)
            && let Some(twin) = self.numbering.find_or_note(&inst, &self.code.insts)
        {
            return twin;
        }
        let first = self.code.new_reg(class);
        inst.dst.storage = Storage::Reg(first);
        for _ in inst.results().skip(1) {
            self.code.new_reg(class);
        }
        let is_uniform = inst.is_lane_wise()
            && inst.predicate.is_none()
            && !matches!(inst.op, Opcode::Cmp | Opcode::MulHigh)
            && inst.sources().iter().all(|&s| self.code.is_uniform(s));
        self.code.regs[first.index()].is_uniform = is_uniform;
        let range = self.range_of_result(&inst);
        let unknown = (NOWHERE, Range::UNKNOWN);
        self.facts.resize(self.code.regs.len(), unknown);
        self.facts[first.index()] = (self.code.insts.len() as u32, range);
        let result = Operand::of(first, result_type(&inst));
        self.push(inst);
        result
    }

    /// The plain instruction that computes a register, whatever modifier the operand has.
    pub fn producer(&self, operand: Operand) -> Option<&Inst> {
        let place = self.facts.get(operand.whole_reg()?.index())?.0;
        let inst = self.code.insts.get(place as usize)?;
        inst.is_plain().then_some(inst)
    }

    /// The op and sources that give exactly this value, as its type.
    pub fn view(&self, operand: Operand) -> Option<(Opcode, [Operand; 3])> {
        let inst = self.producer(operand)?;
        let is_float = |ty| ty == DataType::F;
        let is_alike = is_float(result_type(inst)) == is_float(operand.ty);
        let may_change = !(inst.is_exact && is_float(operand.ty));
        (is_alike && may_change && !operand.has_modifier()).then_some((inst.op, inst.sources))
    }

    /// An op whose sources and result have one type.
    pub fn op(&mut self, op: Opcode, ty: DataType, sources: &[Operand]) -> Operand {
        let mut inst = Inst::new(op, ty, sources);
        for source in &mut inst.sources[..sources.len()] {
            *source = match op.takes_modifiers() {
                true => self.as_type(*source, ty),
                false => self.plain(*source).with_type(ty),
            };
        }
        self.emit(inst)
    }

    pub fn float_op(&mut self, op: Opcode, sources: &[Operand]) -> Operand {
        self.op(op, DataType::F, sources)
    }

    pub fn int_op(&mut self, op: Opcode, x: Operand, y: Operand) -> Operand {
        self.op(op, DataType::D, &[x, y])
    }

    /// The same value, with any modifier applied by a move.
    pub fn plain(&mut self, operand: Operand) -> Operand {
        match operand.has_modifier() {
            true => self.moved(operand),
            false => operand,
        }
    }

    /// The value in a register of its own, with a word for each lane.
    pub fn moved(&mut self, operand: Operand) -> Operand {
        let inst = Inst::new(Opcode::Mov, operand.ty, &[operand]);
        self.define(inst, Class::Varying)
    }

    /// The bits of a value as another type of 32 bits.
    pub fn as_type(&mut self, operand: Operand, ty: DataType) -> Operand {
        match operand.ty == ty {
            true => operand,
            false => self.plain(operand).with_type(ty),
        }
    }

    /// Converts a number, which may be narrower, to a type of 32 bits.
    pub fn convert(&mut self, operand: Operand, ty: DataType) -> Operand {
        self.emit(Inst::new(Opcode::Mov, ty, &[operand]))
    }

    pub fn saturate(&mut self, x: Operand) -> Operand {
        let mut inst = Inst::new(Opcode::Mov, DataType::F, &[self.as_type(x, DataType::F)]);
        inst.saturates = true;
        self.emit(inst)
    }

    pub fn compare(&mut self, by: Condition, ty: DataType, x: Operand, y: Operand) -> Operand {
        let (x, y) = (self.as_type(x, ty), self.as_type(y, ty));
        self.emit(Inst::compare(by, x, y))
    }

    /// The low 32 bits of a product of integers.
    pub fn multiply(&mut self, x: Operand, y: Operand) -> Operand {
        let (x, y) = (self.as_type(x, DataType::D), self.as_type(y, DataType::D));
        let (x, y) = if x.is_immediate() { (y, x) } else { (x, y) };
        let is_simple = x.is_immediate() || y.bits().is_some_and(|b| b.count_ones() <= 1);
        if self.device.multiplies_words || is_simple || x.is_undefined() || y.is_undefined() {
            return match y.bits().filter(|bits| bits.is_power_of_two()) {
                Some(bits) => self.int_op(Opcode::Shl, x, Operand::uint(bits.ilog2())),
                None if y.bits() == Some(0) || y.is_undefined() => Operand::int(0),
                None if x.is_undefined() => x,
                None => self.int_op(Opcode::Mul, x, y),
            };
        }
        for (wide, narrow) in [(x, y), (y, x)] {
            let range = self.range(narrow);
            for (ty, low) in [(DataType::Uw, 0.0), (DataType::W, -32768.0)] {
                if range.is_within(low, low + 65535.0) {
                    return self.times_half_word(wide, narrow, ty, 0);
                }
            }
        }
        let [low, high] = [0, 1].map(|half| self.times_half_word(x, y, DataType::Uw, half));
        let upper = |product: Operand| product.half_word(DataType::Uw, 1);
        let sources = [upper(low), high.half_word(DataType::Uw, 0)];
        let mut sum = Inst::writing(Opcode::Add, upper(Operand::NULL), &sources);
        sum.base = low;
        self.define(sum, Class::Varying).with_type(DataType::D)
    }

    fn times_half_word(&mut self, x: Operand, y: Operand, ty: DataType, half: u8) -> Operand {
        let factor = match y.bits() {
            Some(bits) => Operand::immediate(bits >> (16 * half) & 0xFFFF, ty),
            None => self.plain(y).half_word(ty, half),
        };
        let product = Inst::new(Opcode::Mul, DataType::D, &[x, factor]);
        self.define(product, Class::Varying)
    }

    /// A copy of a whole register, in which one element is replaced.
    pub fn patch(&mut self, base: Operand, element: u8, op: Opcode, from: &[Operand]) -> Operand {
        let target = Operand::NULL.element(from[0].ty, element);
        let mut inst = Inst::writing(op, target, from).with_lanes(Lanes::Unmasked(1));
        inst.base = base;
        let patched = self.define(inst.with_effect(Effect::Pinned), Class::Block(1));
        patched.with_type(DataType::Ud)
    }

    /// A new register that only moves will write.
    pub fn variable(&mut self) -> Reg {
        self.code.new_reg(Class::Varying)
    }

    pub fn assign(&mut self, to: Reg, value: Operand, effect: Effect) {
        let inst = Inst::writing(Opcode::Mov, Operand::of(to, value.ty), &[value]);
        self.push(inst.with_effect(effect));
    }

    pub fn control(&mut self, op: Opcode, predicate: Option<Predicate>) {
        self.push(Inst::control(op, predicate));
    }

    pub fn header(&self) -> Operand {
        Operand::of(self.code.header, DataType::Ud)
    }
}

fn zero_undefined_sources(inst: &mut Inst) {
    for source in &mut inst.sources {
        if source.is_undefined() {
            source.storage = Storage::Immediate(0);
        }
    }
}

/// The type in which others read an instruction's result.
fn result_type(inst: &Inst) -> DataType {
    match inst.op {
        Opcode::Cmp => DataType::D,
        _ => inst.dst.ty,
    }
}
