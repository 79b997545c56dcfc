//! A fact about each part of each variable, which a walk can take back after a branch.

use smallvec::SmallVec;
use tepui_ir::{FunctionId, Module, Value, ValueKind};

/// A bit for each component, column, element or member.
pub type Parts = u32;

pub const ALL: Parts = Parts::MAX;

#[derive(Clone, Copy)]
pub struct Change {
    pub slot: usize,
    pub parts: Parts,
    /// The parts that were assigned, whatever that did to their facts.
    pub assigned: Parts,
}

pub type Changes = SmallVec<[Change; 16]>;

/// Each global has a slot, and so has each value of each function, since none recurses.
pub struct Memory {
    pub slots: Vec<Parts>,
    first_slots: Vec<usize>,
    /// With the parts as they were before.
    log: Vec<Change>,
}

/// The slot of a value, in the function whose own start at `first`.
#[inline]
pub fn slot(first: usize, value: Value) -> Option<usize> {
    match value.kind() {
        ValueKind::Local(index) => Some(first + index),
        ValueKind::Global(global) => Some(global.index()),
        ValueKind::Const(_) => None,
    }
}

impl Memory {
    pub fn new(module: &Module) -> Memory {
        let mut count = module.globals.len();
        let first_slots = module.functions.iter().map(|function| {
            let first = count;
            count += function.body.as_ref().map_or(0, |body| body.value_count());
            first
        });
        Memory {
            first_slots: first_slots.collect(),
            slots: vec![0; count],
            log: Vec::with_capacity(64),
        }
    }

    pub fn first_slot(&self, function: FunctionId) -> usize {
        self.first_slots[function.index()]
    }

    /// Gives the `assigned` parts of a slot the facts in `facts`.
    #[inline]
    pub fn assign(&mut self, slot: usize, assigned: Parts, facts: Parts) {
        let parts = self.slots[slot];
        self.log.push(Change {
            slot,
            parts,
            assigned,
        });
        self.slots[slot] = parts & !assigned | facts & assigned;
    }

    /// Takes back all that was assigned to the slots below `end`, and makes the rest final.
    pub fn undo_below(&mut self, end: usize) {
        for change in self.log.drain(..).rev().filter(|change| change.slot < end) {
            self.slots[change.slot] = change.parts;
        }
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    /// Takes back all that was assigned since a mark. Adds to `changes` what that had led to.
    #[inline]
    pub fn undo(&mut self, mark: usize, changes: &mut Changes) {
        if mark < self.log.len() {
            self.undo_some(mark, changes);
        }
    }

    fn undo_some(&mut self, mark: usize, changes: &mut Changes) {
        for &change in &self.log[mark..] {
            let parts = self.slots[change.slot];
            changes.push(Change { parts, ..change });
        }
        for change in self.log.drain(mark..).rev() {
            self.slots[change.slot] = change.parts;
        }
    }

    /// Gives each part that some branch assigned the union of its facts in those branches.
    pub fn join(&mut self, changes: &[Change]) {
        for change in changes {
            self.assign(change.slot, change.assigned, 0);
        }
        for change in changes {
            self.slots[change.slot] |= change.parts & change.assigned;
        }
    }
}
