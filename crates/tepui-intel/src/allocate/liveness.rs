//! Where a register is live from the view of one lane, which takes only one arm of each branch.
//!
//! Two registers that only enabled lanes write can share a place if no lane needs both at once.

use std::ops::Range;

use smallvec::SmallVec;

use crate::code::{Code, NOWHERE, Nesting, Opcode, Reg};

/// It keeps the searches, taken together, in proportion to the code.
const VISITS_PER_INSTRUCTION: usize = 64;

struct Block {
    /// Its instructions, of which only the last may jump.
    places: Range<u32>,
    predecessors: SmallVec<[u32; 2]>,
}

/// Lists of places, one for each register, in one vector.
struct Places {
    last: Vec<u32>,
    /// A place, and the entry before it.
    entries: Vec<(u32, u32)>,
}

impl Places {
    fn new(code: &Code) -> Places {
        Places {
            last: vec![NOWHERE; code.regs.len()],
            entries: Vec::with_capacity(2 * code.insts.len()),
        }
    }

    fn add(&mut self, reg: Reg, place: u32) {
        let earlier = std::mem::replace(&mut self.last[reg.index()], self.entries.len() as u32);
        self.entries.push((place, earlier));
    }

    /// From the last.
    fn of(&self, reg: Reg) -> impl Iterator<Item = u32> {
        let entry = |index: u32| self.entries.get(index as usize);
        std::iter::successors(entry(self.last[reg.index()]), move |one| entry(one.1))
            .map(|one| one.0)
    }
}

pub struct Liveness {
    blocks: Vec<Block>,
    /// For each block, the last register whose search has been there.
    visitors: Vec<u32>,
    block_of: Vec<u32>,
    reads: Places,
    writes: Places,
    /// How many more blocks all searches may visit.
    budget: usize,
    /// What a search has yet to look at: a block, and the time up to which the register is needed.
    pending: Vec<(u32, u32)>,
    /// The last search's answer, kept for its memory.
    spans: Vec<Range<u32>>,
}

impl Liveness {
    pub fn new(code: &Code) -> Liveness {
        let mut liveness = Liveness {
            blocks: Vec::new(),
            visitors: Vec::new(),
            block_of: Vec::with_capacity(code.insts.len()),
            reads: Places::new(code),
            writes: Places::new(code),
            budget: VISITS_PER_INSTRUCTION * code.insts.len(),
            pending: Vec::new(),
            spans: Vec::new(),
        };
        let mut start = 0;
        for (place, inst) in (0..).zip(&code.insts) {
            inst.for_each_read(|reg| liveness.reads.add(reg, place));
            inst.results()
                .for_each(|reg| liveness.writes.add(reg, place));
            liveness.block_of.push(liveness.blocks.len() as u32);
            if inst.op.is_control() || place as usize + 1 == code.insts.len() {
                liveness.blocks.push(Block {
                    places: start..place + 1,
                    predecessors: SmallVec::new(),
                });
                start = place + 1;
            }
        }
        if liveness.blocks.len() > 1 {
            liveness.visitors = vec![NOWHERE; liveness.blocks.len()];
            liveness.connect(code);
        }
        liveness
    }

    fn connect(&mut self, code: &Code) {
        let nesting = Nesting::new(&code.insts);
        let mut loops: Vec<Range<u32>> = Vec::new();
        for block in 0..self.blocks.len() as u32 - 1 {
            let next = self.blocks[block as usize].places.end;
            let (op, entered) = (code.insts[next as usize - 1].op, nesting.scope_at(next));
            let innermost = loops.last().cloned().unwrap_or_default();
            let targets = match op {
                Opcode::If => [Some(next), Some(entered.end + 1)],
                Opcode::Else => [Some(entered.end + 1), None],
                Opcode::Break => [Some(innermost.end), None],
                Opcode::Continue => [Some(innermost.start), None],
                Opcode::While => {
                    let repeats = code.insts[innermost.start as usize - 1].op == Opcode::Do;
                    [repeats.then_some(innermost.start), None]
                }
                _ => [Some(next), None],
            };
            match op {
                Opcode::Do | Opcode::DoOnce => loops.push(next..entered.end + 1),
                Opcode::While => _ = loops.pop(),
                _ => {}
            }
            // No lane comes to what follows a jump out.
            if block == 0 || !self.blocks[block as usize].predecessors.is_empty() {
                for target in targets.into_iter().flatten() {
                    self.blocks[self.block_of[target as usize] as usize]
                        .predecessors
                        .push(block);
                }
            }
        }
    }

    /// The times at which a lane needs a register, in order. `None` once the budget is spent.
    pub fn of(&mut self, reg: Reg) -> Option<&[Range<u32>]> {
        let (mut writes, spans) = (SmallVec::<[u32; 4]>::new(), &mut self.spans);
        spans.clear();
        for place in self.writes.of(reg) {
            writes.push(place);
            spans.push(2 * place + 1..2 * place + 2);
        }
        let writes = writes.as_slice();
        self.pending.clear();
        for place in self.reads.of(reg) {
            self.pending
                .push((self.block_of[place as usize], 2 * place + 1));
        }
        while let Some((block, until)) = self.pending.pop() {
            let Block {
                places,
                predecessors,
            } = &self.blocks[block as usize];
            let write = writes.get(writes.partition_point(|&at| 2 * at + 1 >= until));
            if let Some(&at) = write.filter(|&&at| at >= places.start) {
                add_span(spans, 2 * at + 1..until);
                continue;
            }
            add_span(spans, 2 * places.start..until);
            for &earlier in predecessors {
                if std::mem::replace(&mut self.visitors[earlier as usize], reg.0) != reg.0 {
                    self.budget = self.budget.checked_sub(1)?;
                    self.pending
                        .push((earlier, 2 * self.blocks[earlier as usize].places.end));
                }
            }
        }
        if spans.len() > 1 {
            spans.sort_unstable_by_key(|span| span.start);
            spans.dedup_by(|next, kept| join_spans(kept, next));
        }
        Some(spans)
    }
}

/// A search mostly goes from a block to the one before it, so the last span can often grow.
fn add_span(spans: &mut Vec<Range<u32>>, new: Range<u32>) {
    if !spans.last_mut().is_some_and(|last| join_spans(last, &new)) {
        spans.push(new);
    }
}

/// Makes a span cover another too, if the two touch.
fn join_spans(span: &mut Range<u32>, other: &Range<u32>) -> bool {
    let touches = span.start <= other.end && other.start <= span.end;
    if touches {
        *span = span.start.min(other.start)..span.end.max(other.end);
    }
    touches
}
