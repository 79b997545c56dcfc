//! Regroups sums and products of floats.
//!
//! Constants come together, and so do uniforms. A pair that several of them have is computed once,
//! as `s * t` is for each component of `v * s * t`. A sum starts with a term that is no product,
//! so that `fuse` can make every addition a `mad`. `precise` instructions are left alone.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::code::{Class, Code, DataType, Inst, NOWHERE, Opcode, Operand};

/// Larger trees are cut, since all pairs of a tree's terms are counted.
const MAX_TERMS: usize = 8;
/// Adding and then subtracting a larger float is how shaders round on purpose.
const MAX_REGROUPED_ADDEND: f64 = 256.0;
/// A product of two constants stays far from overflow and underflow.
const MERGED_FACTORS: std::ops::RangeInclusive<f32> = 1e-12..=1e12;
/// A pair serves again only this many instructions on, as it holds a register all the way.
const MAX_REACH: usize = 128;

#[derive(Clone, Copy)]
struct Term {
    value: Operand,
    /// A place by which it has been computed.
    place: u32,
}

struct Tree {
    root: u32,
    terms: SmallVec<[Term; 4]>,
}

/// Two terms and what joins them, without a sign that the result can carry instead.
type Pair = (Opcode, Operand, Operand);

fn pair(op: Opcode, x: Operand, y: Operand) -> (Pair, bool) {
    let (mut x, mut y) = (x.split_sign(), y.split_sign());
    if y.0 < x.0 {
        (x, y) = (y, x);
    }
    match op {
        Opcode::Mul => ((op, x.0, y.0), x.1 != y.1),
        _ => ((op, x.0, y.0.negated_if(x.1 != y.1)), x.1),
    }
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (1..count).flat_map(|second| (0..second).map(move |first| (first, second)))
}

fn may_regroup(inst: &Inst) -> bool {
    let is_large = |s: &Operand| s.number().is_some_and(|n| n.abs() > MAX_REGROUPED_ADDEND);
    let is_free = inst.dst.ty == DataType::F && inst.is_plain() && !inst.is_exact;
    is_free
        && (inst.op == Opcode::Mul
            || inst.op == Opcode::Add && !inst.sources().iter().any(is_large))
}

struct Regrouper<'a> {
    code: &'a mut Code,
    shares_across_branches: bool,
    uses: Vec<u32>,
    definitions: Vec<u32>,
    /// How many trees that are yet to be built have each pair.
    counts: FxHashMap<Pair, u32>,
    made: FxHashMap<Pair, Term>,
    new: Vec<(u32, Inst)>,
}

/// With `shares_across_branches`, a pair may be read where it has not been computed, until `place`
/// lifts it.
pub fn run(code: &mut Code, shares_across_branches: bool) {
    let mut regrouper = Regrouper {
        shares_across_branches,
        uses: code.use_counts(),
        definitions: code.definitions(),
        code,
        counts: FxHashMap::default(),
        made: FxHashMap::default(),
        new: Vec::new(),
    };
    let trees = regrouper.find_trees();
    if trees.iter().any(|tree| tree.terms.len() > 2) {
        trees.iter().for_each(|tree| regrouper.count_pairs(tree, 1));
        trees.into_iter().for_each(|tree| regrouper.build(tree));
        regrouper.code.insert(regrouper.new);
    }
}

impl Regrouper<'_> {
    /// The place of the instruction that computes a value for one user, if it has this op.
    fn private(&self, value: Operand, op: Opcode) -> Option<u32> {
        self.producer(value, op, 1)
    }

    /// The same for `x * k` that is only squared, where `k` can then join other constants.
    fn squared_multiple(&self, value: Operand, square: &Inst) -> Option<u32> {
        let is_square = square.op == Opcode::Mul && square.sources() == [value, value];
        let place = self.producer(value, Opcode::Mul, 2).filter(|_| is_square)?;
        self.code.insts[place as usize].sources[1]
            .is_immediate()
            .then_some(place)
    }

    fn producer(&self, value: Operand, op: Opcode, uses: u32) -> Option<u32> {
        let reg = value.whole_reg().filter(|_| !value.absolute)?;
        let place = *self.definitions.get(reg.index())?;
        let inst = self.code.insts.get(place as usize)?;
        (self.uses[reg.index()] == uses && inst.op == op && may_regroup(inst)).then_some(place)
    }

    fn find_trees(&self) -> Vec<Tree> {
        let mut is_inner = vec![false; self.code.insts.len()];
        let mut trees = Vec::new();
        for (root, inst) in self.code.insts.iter().enumerate().rev() {
            if is_inner[root] || !may_regroup(inst) {
                continue;
            }
            let root = root as u32;
            let term = |&value: &Operand| Term { value, place: root };
            let mut terms: SmallVec<[Term; 4]> = inst.sources().iter().map(term).collect();
            let mut next = 0;
            while next < terms.len() && terms.len() < MAX_TERMS {
                let Term { value, place: user } = terms[next];
                let squared = || self.squared_multiple(value, &self.code.insts[user as usize]);
                let Some(place) = self.private(value, inst.op).or_else(squared) else {
                    next += 1;
                    continue;
                };
                is_inner[place as usize] = true;
                let [x, y, _] = self.code.insts[place as usize].sources;
                let y = y.negated_if(value.negate && inst.op == Opcode::Add);
                terms[next] = Term {
                    value: x.negated_if(value.negate),
                    place,
                };
                terms.insert(next + 1, Term { value: y, place });
            }
            trees.push(Tree { root, terms });
        }
        trees.reverse();
        trees
    }

    fn count_pairs(&mut self, tree: &Tree, step: i32) {
        let op = self.code.insts[tree.root as usize].op;
        // A value with one user is in no other tree.
        let is_shared = |term: &&Term| {
            term.value
                .reg()
                .is_none_or(|reg| self.uses[reg.index()] > 1)
        };
        let shared: SmallVec<[&Term; 8]> = tree.terms.iter().filter(is_shared).collect();
        for (first, second) in pairs(shared.len()) {
            let key = pair(op, shared[first].value, shared[second].value).0;
            let count = self.counts.entry(key).or_default();
            *count = count.saturating_add_signed(step);
        }
    }

    fn build(&mut self, tree: Tree) {
        self.count_pairs(&tree, -1);
        let Tree { root, mut terms } = tree;
        let op = self.code.insts[root as usize].op;
        terms.sort_by_key(|term| term.place);
        let start = terms[0].place;
        for term in terms
            .iter_mut()
            .filter(|term| self.is_there_from_start(term.value))
        {
            term.place = start;
        }
        while terms.len() > 2 {
            let (first, second) = self.best_pair(op, &terms, root);
            let other = terms.remove(second);
            terms[first] = self.join(op, terms[first], other, root);
        }
        let [x, y] = [terms[0].value, terms[1].value];
        let inst = &mut self.code.insts[root as usize];
        inst.sources[..2].copy_from_slice(&if x.is_immediate() { [y, x] } else { [x, y] });
        let (key, is_negated) = pair(op, x, y);
        if self.counts.get(&key).is_some_and(|&count| count > 0) {
            let value = inst.dst.negated_if(is_negated);
            self.made.insert(
                key,
                Term {
                    value,
                    place: root + 1,
                },
            );
        }
    }

    fn is_there_from_start(&self, value: Operand) -> bool {
        value
            .reg()
            .is_none_or(|reg| self.definitions[reg.index()] == NOWHERE)
    }

    fn recent(&self, key: &Pair, root: u32) -> Option<Term> {
        let term = *self.made.get(key)?;
        let between = self.code.insts.get(term.place as usize..root as usize)?;
        let serves = between.len() <= MAX_REACH
            && (self.shares_across_branches || !between.iter().any(|inst| inst.op.is_control()));
        serves.then_some(term)
    }

    /// The two terms to join next. Among equals, the earliest.
    fn best_pair(&self, op: Opcode, terms: &[Term], root: u32) -> (usize, usize) {
        let is_product: SmallVec<[bool; 8]> = (terms.iter())
            .map(|term| op == Opcode::Add && self.private(term.value, Opcode::Mul).is_some())
            .collect();
        let worth = |&(first, second): &(usize, usize)| {
            let (x, y) = (terms[first].value, terms[second].value);
            let key = pair(op, x, y).0;
            let sharers = self.counts.get(&key).copied().unwrap_or(0);
            std::cmp::Reverse((
                merged_constant(op, x, y).is_some(),
                self.recent(&key, root).is_some(),
                sharers,
                self.code.is_uniform(x) && self.code.is_uniform(y) && !x.is_immediate(),
                !(is_product[first] && is_product[second]),
            ))
        };
        pairs(terms.len()).min_by_key(worth).unwrap_or((0, 1))
    }

    fn join(&mut self, op: Opcode, x: Term, y: Term, root: u32) -> Term {
        let place = x.place.max(y.place);
        if let Some(value) = merged_constant(op, x.value, y.value) {
            return Term { value, place };
        }
        let (key, is_negated) = pair(op, x.value, y.value);
        let term = self.recent(&key, root).unwrap_or_else(|| {
            let reg = self.code.new_reg(Class::Varying);
            let is_uniform = self.code.is_uniform(key.1) && self.code.is_uniform(key.2);
            self.code.regs[reg.index()].is_uniform = is_uniform;
            let value = Operand::of(reg, DataType::F);
            let location = self.code.insts[root as usize].location;
            self.new.push((
                place,
                Inst::writing(op, value, &[key.1, key.2]).at(location),
            ));
            if self.counts.get(&key).is_some_and(|&count| count > 0) {
                self.made.insert(key, Term { value, place });
            }
            Term { value, place }
        });
        Term {
            value: term.value.negated_if(is_negated),
            place: term.place.max(place),
        }
    }
}

fn merged_constant(op: Opcode, x: Operand, y: Operand) -> Option<Operand> {
    let (x, y) = (x.number()? as f32, y.number()? as f32);
    match op {
        Opcode::Mul => MERGED_FACTORS
            .contains(&(x * y).abs())
            .then(|| Operand::float(x * y)),
        _ => Some(Operand::float(x + y)),
    }
}
