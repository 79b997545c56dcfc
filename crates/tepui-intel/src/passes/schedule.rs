//! Orders the instructions between two jumps.
//!
//! The source's order already interleaves the components of vectors, which hides the latency of
//! arithmetic. So [`for_latency`] only sends lookups early, as far as there are registers to spare.
//! Where that order needs too many, [`for_pressure`] makes a new one. Neither changes the order of
//! what reads and writes memory, so the loads of a copy are never gathered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::allocate::Lifetimes;
use crate::code::{Code, Effect, Inst, NOWHERE, Opcode, Reg};

/// Lookups move up only while fewer words than this are live.
const COMFORTABLE_WORDS: u32 = 8 * 88;
/// How far a lookup may move up, and how many instructions may come along.
const MAX_DISTANCE: usize = 96;
const MAX_COMPANIONS: usize = 12;

/// The stretches without a jump, less the moves of an exit.
fn blocks(insts: &[Inst]) -> Vec<Range<usize>> {
    let is_fixed = |inst: &Inst| inst.op.is_control() || inst.effect == Effect::Passes;
    let mut start = 0;
    let runs = insts
        .chunk_by(|a, b| is_fixed(a) == is_fixed(b))
        .filter_map(|run| {
            start += run.len();
            (run.len() > 1 && !is_fixed(&run[0])).then_some(start - run.len()..start)
        });
    runs.collect()
}

fn is_ordered(inst: &Inst) -> bool {
    !matches!(inst.effect, Effect::Free | Effect::Pinned)
}

fn result_words(code: &Code, inst: &Inst) -> u32 {
    inst.results().map(|reg| code.words(reg)).sum()
}

pub fn for_latency(code: &mut Code) {
    let is_lookup = |inst: &Inst| inst.op == Opcode::Send && inst.effect == Effect::Pinned;
    if !code.insts.iter().any(is_lookup) {
        return;
    }
    let pressure = Lifetimes::new(code).pressure(code);
    let definitions = code.definitions();
    let mut order: Vec<u32> = (0..code.insts.len() as u32).collect();
    // The place that each instruction has moved up to.
    let mut starts = order.clone();
    let mut extra = vec![0; code.insts.len()];
    for block in blocks(&code.insts) {
        let mut floor = block.start;
        for place in block.clone().filter(|&place| is_lookup(&code.insts[place])) {
            let lowest = floor.max(place.saturating_sub(MAX_DISTANCE));
            let (group, lowest) = companions(code, &definitions, &starts, place, lowest);
            let words: u32 = group
                .iter()
                .map(|&one| result_words(code, &code.insts[one]))
                .sum();
            let has_room = |at: &usize| pressure[*at] + extra[*at] + words <= COMFORTABLE_WORDS;
            floor = (lowest..place)
                .rev()
                .take_while(has_room)
                .last()
                .unwrap_or(place);
            extra[floor..place].iter_mut().for_each(|sum| *sum += words);
            group
                .into_iter()
                .for_each(|one| starts[one] = starts[one].min(floor as u32));
        }
    }
    order.sort_by_key(|&place| starts[place as usize]);
    code.reorder(&order);
}

/// A lookup with what it needs from `lowest` on, and the first place that they can all move to.
fn companions(
    code: &Code,
    definitions: &[u32],
    starts: &[u32],
    lookup: usize,
    mut lowest: usize,
) -> (Vec<usize>, usize) {
    let mut group = vec![lookup];
    let mut next = 0;
    while let Some(&member) = group.get(next) {
        next += 1;
        code.insts[member].for_each_read(|reg| {
            let place = definitions[reg.index()] as usize;
            if place >= member || group.contains(&place) {
                return;
            }
            let source = &code.insts[place];
            let can_come =
                !is_ordered(source) && source.message.is_none() && source.predicate.is_none();
            if source.message.is_some()
                || starts[place] as usize >= lowest && !(can_come && group.len() <= MAX_COMPANIONS)
            {
                // Waiting for another lookup any earlier would gain nothing.
                lowest = lowest.max(if source.message.is_some() && place >= lowest {
                    member
                } else {
                    place + 1
                });
            } else if starts[place] as usize >= lowest {
                group.push(place);
            }
        });
    }
    (group, lowest.min(lookup))
}

/// Works from the end of each block. Of the instructions whose users are all placed, it takes the
/// one that leaves the fewest words live, so that a value is computed shortly before its use.
pub fn for_pressure(code: &mut Code) {
    let lifetimes = Lifetimes::new(code);
    let mut list = List {
        code,
        definitions: code.definitions(),
        is_live: vec![false; code.regs.len()],
        readers: vec![Vec::new(); code.regs.len()],
        waiting: vec![0; code.insts.len()],
        earlier: vec![NOWHERE; code.insts.len()],
        ready: BinaryHeap::new(),
    };
    let mut order: Vec<u32> = (0..code.insts.len() as u32).collect();
    for block in blocks(&code.insts) {
        list.prepare(block.clone(), &lifetimes);
        for slot in order[block.clone()].iter_mut().rev() {
            *slot = list.take(&block).unwrap_or(*slot);
        }
    }
    code.reorder(&order);
}

const PLACED: u32 = u32::MAX;

struct List<'a> {
    code: &'a Code,
    definitions: Vec<u32>,
    is_live: Vec<bool>,
    /// The instructions of this block that read each register, until it is live.
    readers: Vec<Vec<u32>>,
    /// How many instructions must be placed before each can be.
    waiting: Vec<u32>,
    /// For what keeps its order, the one before it.
    earlier: Vec<u32>,
    /// By how many words each would add. An entry may be out of date, and then has a better twin.
    ready: BinaryHeap<(Reverse<i32>, u32)>,
}

impl List<'_> {
    fn producer(&self, reg: Reg, reader: usize, block: &Range<usize>) -> Option<usize> {
        let place = self.definitions[reg.index()] as usize;
        (block.start..reader).contains(&place).then_some(place)
    }

    fn prepare(&mut self, block: Range<usize>, lifetimes: &Lifetimes) {
        let (code, mut last_ordered) = (self.code, NOWHERE);
        let lives_on = |reg: Reg| lifetimes.of(reg).end > 2 * block.end as u32;
        for place in block.clone() {
            let inst = &code.insts[place];
            inst.results()
                .for_each(|reg| self.is_live[reg.index()] = lives_on(reg));
            inst.for_each_read(|reg| {
                self.is_live[reg.index()] = lives_on(reg);
                if !lives_on(reg) {
                    self.readers[reg.index()].push(place as u32);
                }
                if let Some(producer) = self.producer(reg, place, &block) {
                    self.waiting[producer] += 1;
                }
            });
            if is_ordered(inst) {
                self.earlier[place] = std::mem::replace(&mut last_ordered, place as u32);
                if let Some(count) = self.waiting.get_mut(self.earlier[place] as usize) {
                    *count += 1;
                }
            }
        }
        // The end of the thread comes after everything.
        let ends_thread = code.insts[block.end - 1]
            .message
            .as_ref()
            .is_some_and(|m| m.ends_thread);
        self.ready.clear();
        block.clone().for_each(|place| self.offer(place));
        if ends_thread {
            self.ready.push((Reverse(i32::MIN), block.end as u32 - 1));
        }
    }

    fn offer(&mut self, place: usize) {
        if self.waiting[place] == 0 {
            let (code, inst) = (self.code, &self.code.insts[place]);
            let live = inst.results().filter(|reg| self.is_live[reg.index()]);
            let mut growth = -(live.map(|reg| code.words(reg)).sum::<u32>() as i32);
            let mut last = None;
            inst.for_each_read(|reg| {
                let is_new = !self.is_live[reg.index()] && last.replace(reg) != Some(reg);
                growth += if is_new { code.words(reg) as i32 } else { 0 };
            });
            self.ready.push((Reverse(growth), place as u32));
        }
    }

    fn take(&mut self, block: &Range<usize>) -> Option<u32> {
        let place = std::iter::from_fn(|| self.ready.pop())
            .map(|entry| entry.1 as usize)
            .find(|&place| self.waiting[place] == 0)?;
        self.waiting[place] = PLACED;
        let code = self.code;
        code.insts[place].for_each_read(|reg| {
            self.is_live[reg.index()] = true;
            for reader in std::mem::take(&mut self.readers[reg.index()]) {
                self.offer(reader as usize);
            }
            if let Some(producer) = self.producer(reg, place, block) {
                self.waiting[producer] -= 1;
                self.offer(producer);
            }
        });
        if let Some(count) = self.waiting.get_mut(self.earlier[place] as usize) {
            *count -= 1;
            self.offer(self.earlier[place] as usize);
        }
        Some(place as u32)
    }
}
