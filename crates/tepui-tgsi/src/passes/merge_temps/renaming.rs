//! The second step: a register and channels for each temporary, in `n log n`.
//!
//! The temporaries are sorted by the start of their lifetimes. A heap frees each channel when its
//! lifetime is over, and the registers are kept in an ordered set for each pattern of free
//! channels. So finding the register that fits most tightly takes at most 15 lookups.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use tepui_ir::ComponentMask;

use super::lifetimes::{Lifetimes, Needs, estimate};
use crate::code::{ALL_CHANNELS, Code, IDENTITY};
use crate::passes::liveness::Point;
use crate::passes::rename::in_order;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Renaming {
    pub temporaries: Assignment,
    pub arrays: Assignment,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assignment {
    /// For each old one, the new one and where each channel goes. It is past the last new one
    /// for one that no instruction names.
    pub homes: Vec<(usize, [u8; 4])>,
    /// How many new ones there are.
    pub count: usize,
}

const NOWHERE: (usize, [u8; 4]) = (usize::MAX, IDENTITY);

impl Renaming {
    pub fn merged(lifetimes: &Lifetimes) -> Renaming {
        Renaming {
            temporaries: merge(&lifetimes.temporaries),
            arrays: merge(&lifetimes.arrays),
        }
    }

    /// Only closes the gaps in the numbering.
    pub fn unmerged(code: &Code) -> Renaming {
        let number = |all: &[Needs]| {
            let mut assignment = Assignment::default();
            for needs in all {
                let home = (assignment.count, IDENTITY);
                assignment
                    .homes
                    .push(if needs.is_named { home } else { NOWHERE });
                assignment.count += usize::from(needs.is_named);
            }
            assignment
        };
        let lifetimes = estimate(code);
        Renaming {
            temporaries: number(&lifetimes.temporaries),
            arrays: number(&lifetimes.arrays),
        }
    }
}

fn merge(all: &[Needs]) -> Assignment {
    let start = |needs: &Needs| needs.channels.iter().flatten().map(|life| life.start).min();
    let starts = all
        .iter()
        .enumerate()
        .filter_map(|(old, needs)| Some((start(needs)?, old)));
    let mut order: Vec<(Point, usize)> = starts.collect();
    order.sort_unstable();

    // What is read but never written may be read from anywhere.
    let unplaced = |needs: &Needs| {
        if needs.is_named {
            (0, IDENTITY)
        } else {
            NOWHERE
        }
    };
    let mut homes: Vec<_> = all.iter().map(unplaced).collect();
    let mut registers = Registers::default();
    for (start, old) in order {
        registers.free_before(start);
        homes[old] = registers.take(&all[old]);
    }
    let least = usize::from(all.iter().any(|needs| needs.is_named));
    Assignment {
        homes,
        count: registers.free.len().max(least),
    }
}

#[derive(Default)]
struct Registers {
    /// The free channels of each.
    free: Vec<ComponentMask>,
    /// For each pattern of free channels, the registers that have it.
    by_pattern: [BTreeSet<usize>; 16],
    /// The end of each lifetime that has begun, with its register and channel.
    endings: BinaryHeap<Reverse<(Point, usize, u8)>>,
}

impl Registers {
    fn set_free(&mut self, register: usize, free: ComponentMask) {
        let old = std::mem::replace(&mut self.free[register], free);
        self.by_pattern[usize::from(old.0)].remove(&register);
        if !free.is_empty() {
            self.by_pattern[usize::from(free.0)].insert(register);
        }
    }

    fn free_before(&mut self, point: Point) {
        while let Some(&Reverse((end, register, channel))) = self.endings.peek()
            && end < point
        {
            self.endings.pop();
            self.set_free(
                register,
                self.free[register] | ComponentMask::only(channel.into()),
            );
        }
    }

    fn take(&mut self, needs: &Needs) -> (usize, [u8; 4]) {
        let wanted: ComponentMask = (0..4).filter(|&c| needs.channels[c].is_some()).collect();
        let fits = |free: &ComponentMask| match needs.is_pinned {
            true => *free | wanted == *free,
            false => free.count() >= wanted.count(),
        };
        let first_with = |free: ComponentMask| {
            Some((free.count(), *self.by_pattern[usize::from(free.0)].first()?))
        };
        let tightest = (1..16)
            .map(ComponentMask)
            .filter(fits)
            .filter_map(first_with)
            .min();
        let register = tightest.map_or(self.free.len(), |(_, register)| register);
        self.free
            .resize(self.free.len().max(register + 1), ALL_CHANNELS);

        let mut free = self.free[register];
        let map = if needs.is_pinned {
            IDENTITY
        } else {
            in_order(wanted, free)
        };
        for (lifetime, channel) in needs.channels.into_iter().zip(map) {
            if let Some(lifetime) = lifetime {
                free.0 &= !(1 << channel);
                self.endings
                    .push(Reverse((lifetime.end, register, channel)));
            }
        }
        self.set_free(register, free);
        (register, map)
    }
}
