//! A list scheduler that keeps few values live.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::{blocks, is_ordered};
use crate::allocate::Lifetimes;
use crate::code::{Code, NOWHERE, Reg};

/// Works from the end of each block. Of the instructions whose users are all placed, it takes the
/// one that leaves the fewest words live, so that a value is computed shortly before its use.
pub fn for_pressure(code: &mut Code, lifetimes: &Lifetimes) {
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
        list.prepare(block.clone(), lifetimes);
        for slot in order[block.clone()].iter_mut().rev() {
            *slot = list.take(&block).unwrap_or(*slot);
        }
    }
    code.reorder(&order);
}

/// What `waiting` has for an instruction that has been placed.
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
