//! Finds an earlier instruction that computes the same value, or its negation.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::code::{Condition, DataType, Effect, Inst, Lanes, Message, Opcode, Operand, Predicate};

/// How many instructions back a value from a finished branch may lie, and still serve. It must
/// then be computed before that branch, and holds a register all the way.
const MAX_REACH: u32 = 192;

pub struct Numbering {
    shares_across_branches: bool,
    /// By the hash of its key: the place and region of the latest such instruction.
    known: FxHashMap<u64, (u32, u32)>,
    open_regions: Vec<u32>,
    is_open: Vec<bool>,
}

#[derive(PartialEq, Eq)]
struct Key<'a> {
    op: Opcode,
    ty: DataType,
    offset: u8,
    sources: [Operand; 3],
    base: Operand,
    predicate: Option<Predicate>,
    condition: Option<Condition>,
    saturates: bool,
    lanes: Lanes,
    is_exact: bool,
    message: Option<&'a Message>,
}

/// It skips the operands that most instructions lack.
impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.op, self.ty, self.offset, self.condition).hash(state);
        (self.saturates, self.lanes, self.is_exact).hash(state);
        Operand::hash_slice(&self.sources[..self.op.source_count()], state);
        if !self.base.is_null() {
            self.base.hash(state);
        }
        (self.predicate, self.message).hash(state);
    }
}

/// The sources in an order and with signs that twins agree on, and whether that negates the result.
fn canonical_sources(inst: &Inst) -> ([Operand; 3], bool) {
    if !inst.op.is_commutative() {
        return (inst.sources, false);
    }
    let [first, second, unused] = inst.sources;
    let [(x, x_sign), (y, y_sign)] = [first.split_sign(), second.split_sign()];
    let is_descending = y < x;
    let may_negate = inst.dst.ty == DataType::F && !inst.saturates && !inst.is_exact;
    if may_negate && inst.op == Opcode::Mul {
        let (x, y) = if is_descending { (y, x) } else { (x, y) };
        return ([x, y, unused], x_sign != y_sign);
    }
    let (first, second) = match is_descending && x.ty == y.ty {
        true => (second, first),
        false => (first, second),
    };
    let is_negated = may_negate && inst.op == Opcode::Add && first.negate;
    (
        [
            first.negated_if(is_negated),
            second.negated_if(is_negated),
            unused,
        ],
        is_negated,
    )
}

/// What identifies an instruction, and whether it computes the negation of what the key says.
fn key(inst: &Inst) -> (Key<'_>, bool) {
    let (sources, is_negated) = canonical_sources(inst);
    let key = Key {
        op: inst.op,
        ty: inst.dst.ty,
        offset: inst.dst.offset,
        sources,
        base: inst.base,
        predicate: inst.predicate,
        condition: inst.condition,
        saturates: inst.saturates,
        lanes: inst.lanes,
        is_exact: inst.is_exact,
        message: inst.message.as_deref(),
    };
    (key, is_negated)
}

impl Numbering {
    pub fn new(shares_across_branches: bool) -> Numbering {
        Numbering {
            shares_across_branches,
            known: FxHashMap::default(),
            open_regions: vec![0],
            is_open: vec![true],
        }
    }

    pub fn reserve(&mut self, count: usize) {
        self.known.reserve(count);
    }

    /// Keeps track of the regions, as an instruction is appended.
    pub fn follow(&mut self, op: Opcode) {
        if matches!(op, Opcode::Else | Opcode::EndIf | Opcode::While)
            && let Some(region) = self.open_regions.pop()
        {
            self.is_open[region as usize] = false;
        }
        if matches!(op, Opcode::If | Opcode::Else | Opcode::Do | Opcode::DoOnce) {
            self.open_regions.push(self.is_open.len() as u32);
            self.is_open.push(true);
        }
        // A thread whose lanes have all halted skips what came before.
        if op == Opcode::Resume {
            self.known.clear();
        }
    }

    /// Gives the value of a twin among `earlier`. If there is none, `inst` must be appended next.
    pub fn find_or_note(&mut self, inst: &Inst, earlier: &[Inst]) -> Option<Operand> {
        let (wanted, is_negated) = key(inst);
        let here = (earlier.len() as u32, *self.open_regions.last()?);
        let entry = self.known.entry(FxBuildHasher.hash_one(&wanted));
        let (place, region) = entry.or_insert(here);
        let twin = earlier.get(*place as usize)?;
        let can_move = self.shares_across_branches
            && twin.effect == Effect::Free
            && here.0 - *place <= MAX_REACH;
        let (found, twin_is_negated) = key(twin);
        if found != wanted || !(self.is_open[*region as usize] || can_move) {
            (*place, *region) = here;
            return None;
        }
        let result = Operand::of(twin.dst.reg()?, super::result_type(twin));
        Some(result.negated_if(is_negated != twin_is_negated))
    }
}
