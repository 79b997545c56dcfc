//! Gathers scalar work: two like instructions that do not depend on each other become one.
//!
//! Their results must come to lie in one register, and so must each pair of operands. A temporary
//! moves into the unused channels of another for that, which then lets its users pair up too.

use smallvec::SmallVec;
use tepui_ir::ComponentMask;

use super::rename::{Home, Unions, in_order};
use super::usage::{pinned, remove_idle, set_mask, used_channels};
use crate::code::{Code, File, IDENTITY, Instruction, Opcode, Register, Shape, Source};

/// How far back a partner is looked for. It bounds the time, and how much longer values live.
const WINDOW: usize = 16;

pub fn run(code: &mut Code) {
    let mut vectoriser = Vectoriser {
        unions: Unions::new(code.temporaries),
        used: used_channels(code),
        is_pinned: pinned(code),
        code,
    };
    let mut block_start = 0;
    for later in 0..vectoriser.code.instructions.len() {
        let opcode = vectoriser.code.instructions[later].opcode;
        match opcode.shape() {
            Shape::Statement => block_start = later + 1,
            Shape::Lanewise if opcode != Opcode::Undefine => {
                let mut partners = (block_start.max(later.saturating_sub(WINDOW))..later).rev();
                partners.find_map(|earlier| vectoriser.merge(earlier, later));
            }
            _ => {}
        }
    }
    let mut unions = vectoriser.unions;
    code.instructions
        .iter_mut()
        .for_each(|instruction| unions.apply(instruction));
    remove_idle(code);
}

struct Vectoriser<'a> {
    code: &'a mut Code,
    unions: Unions,
    used: Vec<ComponentMask>,
    is_pinned: Vec<bool>,
}

/// The temporaries that must move, each with its new home.
type Moves = SmallVec<[(usize, Home); 4]>;

fn meet(one: ComponentMask, other: ComponentMask) -> bool {
    one.0 & other.0 != 0
}

/// Whether `reader` reads anything that `writer` writes.
fn feeds(writer: &Instruction, reader: &Instruction) -> bool {
    let Some(to) = writer.destination.filter(|to| !to.mask.is_empty()) else {
        return false;
    };
    let Some(written) = to.register.temporary() else {
        return reader
            .sources
            .iter()
            .any(|source| may_be_same(&source.register, &to.register));
    };
    let mut is_read = false;
    reader.for_each_read(|temporary, mask| is_read |= temporary == written && meet(mask, to.mask));
    is_read
}

fn may_be_same(one: &Register, other: &Register) -> bool {
    let is_indirect = one.index.address.is_some() || other.index.address.is_some();
    (one.file, one.array) == (other.file, other.array) && (is_indirect || one.index == other.index)
}

fn write_alike(one: &Instruction, other: &Instruction) -> bool {
    let both = one.destination.zip(other.destination);
    both.is_some_and(|(one, other)| {
        may_be_same(&one.register, &other.register) && meet(one.mask, other.mask)
    })
}

fn must_keep_order(one: &Instruction, other: &Instruction) -> bool {
    feeds(one, other) || feeds(other, one) || write_alike(one, other)
}

impl Vectoriser<'_> {
    fn merge(&mut self, earlier: usize, later: usize) -> Option<()> {
        let [first, second] = [earlier, later].map(|at| &self.code.instructions[at]);
        let kind = |i: &Instruction| (i.opcode, i.saturate, i.precise);
        let widths = [first, second].map(|instruction| instruction.places().count());
        if kind(first) != kind(second) || widths[0] == 0 || widths[0] + widths[1] > 4 {
            return None;
        }
        self.update(earlier, later);
        let [first, second] = [earlier, later].map(|at| &self.code.instructions[at]);
        let swaps = [false, true]
            .into_iter()
            .take(1 + usize::from(first.opcode.is_commutative()));
        let plans = swaps.filter_map(|swap| Some((self.moves(first, second, swap)?, swap)));
        let (moves, swap) = plans.min_by_key(|plan| plan.0.len())?;

        let between = &self.code.instructions[earlier + 1..later];
        let can_cross = |mover| !between.iter().any(|other| must_keep_order(mover, other));
        if feeds(first, second) || write_alike(first, second) {
            return None;
        }
        let (place, gone) = match can_cross(second) {
            true => (earlier, later),
            false => can_cross(first).then_some((later, earlier))?,
        };
        for (moved, (kept, map)) in moves {
            let arriving = self.used[moved]
                .iter()
                .map(|channel| usize::from(map[channel]));
            self.used[kept] = self.used[kept] | arriving.collect();
            self.unions.link(moved, (kept, map));
        }
        self.update(earlier, later);
        if swap {
            self.code.instructions[later].sources.swap(0, 1);
        }
        self.combine(place, gone);
        Some(())
    }

    fn update(&mut self, first: usize, last: usize) {
        for instruction in &mut self.code.instructions[first..=last] {
            self.unions.apply(instruction);
        }
    }

    /// What it takes for two instructions to name the same registers, if that can be.
    fn moves(&self, first: &Instruction, second: &Instruction, swap: bool) -> Option<Moves> {
        let mut moves = Moves::new();
        self.unite(
            &first.destination?.register,
            &second.destination?.register,
            &mut moves,
        )?;
        for (position, one) in first.sources.iter().enumerate() {
            let other = &second.sources[if swap && position < 2 {
                1 - position
            } else {
                position
            }];
            if (one.negate, one.absolute) != (other.negate, other.absolute) {
                return None;
            }
            if [one, other]
                .iter()
                .any(|source| source.register.file != File::Immediate)
            {
                self.unite(&one.register, &other.register, &mut moves)?;
            }
        }
        Some(moves)
    }

    fn unite(&self, one: &Register, other: &Register, moves: &mut Moves) -> Option<()> {
        if one == other {
            return Some(());
        }
        let (mut kept, mut moved) = (one.temporary()?, other.temporary()?);
        let is_in_pair = |temporary| temporary == kept || temporary == moved;
        if let Some(&(from, (to, _))) = moves.iter().find(|m| is_in_pair(m.0) || is_in_pair(m.1.0))
        {
            return (is_in_pair(from) && is_in_pair(to)).then_some(());
        }
        if self.is_pinned[moved] {
            std::mem::swap(&mut kept, &mut moved);
        }
        let (needed, free) = (self.used[moved], ComponentMask(!self.used[kept].0 & 0xF));
        let map = match self.is_pinned[moved] {
            true => (!meet(needed, self.used[kept])).then_some(IDENTITY)?,
            false => (needed.count() <= free.count()).then(|| in_order(needed, free))?,
        };
        moves.push((moved, (kept, map)));
        Some(())
    }

    /// Has the instruction at `place` do the work of another too, which names the same registers.
    fn combine(&mut self, place: usize, gone: usize) {
        let other = self.code.instructions[gone].clone();
        let (own_mask, added) = (self.code.instructions[place].places(), other.places());
        for (position, theirs) in other.sources.iter().enumerate() {
            let mut source: Source = self.code.instructions[place].sources[position];
            match (self.code.words(&source), self.code.words(theirs)) {
                (Some(mut words), Some(their_words)) => {
                    added
                        .iter()
                        .for_each(|channel| words[channel] = their_words[channel]);
                    let line = self.code.immediate(words);
                    (source.register, source.swizzle) = (line.register, line.swizzle);
                }
                _ => added
                    .iter()
                    .for_each(|channel| source.swizzle[channel] = theirs.swizzle[channel]),
            }
            self.code.instructions[place].sources[position] = source;
        }
        set_mask(&mut self.code.instructions[place], own_mask | added);
        set_mask(&mut self.code.instructions[gone], ComponentMask::EMPTY);
    }
}
