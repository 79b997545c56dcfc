//! The first step: from when to when each channel needs a place of its own.
//!
//! A lifetime runs from the first point at which its channel is live to the last. So it follows
//! the nesting: a value that is written before a loop and read in it, read in a loop before it is
//! written there, or written there only conditionally, lives for the whole loop.

use crate::code::{Code, Opcode};
use crate::passes::liveness::{Point, Stretches, live_stretches, unit, write_point};
use crate::passes::usage::pinned;

/// Instruction `i` reads at point `2 * i` and writes at `2 * i + 1`. So one lifetime may begin at
/// the instruction at which another ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifetime {
    pub start: Point,
    pub end: Point,
}

/// What a temporary or an array needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// A channel that is never written has no lifetime.
    pub channels: [Option<Lifetime>; 4],
    /// Whether its channels must keep their places.
    pub is_pinned: bool,
    /// Whether any instruction reads or writes it.
    pub is_named: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lifetimes {
    pub temporaries: Vec<Needs>,
    pub arrays: Vec<Needs>,
}

pub fn estimate(code: &Code) -> Lifetimes {
    let (stretches, is_pinned) = (live_stretches(code), pinned(code));
    let earliest = earliest_values(code, stretches.len());
    let lifetime = |stretches: &Stretches, earliest: Option<Point>| {
        Some(Lifetime {
            start: stretches.first()?.start.max(earliest?),
            end: stretches.last()?.end,
        })
    };
    let needs = |unit: usize| Needs {
        channels: [0, 1, 2, 3].map(|c| lifetime(&stretches[4 * unit + c], earliest[4 * unit + c])),
        is_pinned: is_pinned.get(unit) == Some(&true),
        is_named: stretches[4 * unit..][..4]
            .iter()
            .any(|live| !live.is_empty()),
    };
    let first_array = code.temporaries as usize;
    Lifetimes {
        temporaries: (0..first_array).map(needs).collect(),
        arrays: (first_array..first_array + code.arrays.len())
            .map(needs)
            .collect(),
    }
}

/// For each channel, the first point at which it can hold a value: its first write, or the start
/// of the outermost loop around that. A read of an unwritten channel makes it live before then.
fn earliest_values(code: &Code, channel_count: usize) -> Vec<Option<Point>> {
    let mut earliest = vec![None; channel_count];
    let mut open_loops = Vec::new();
    for (position, instruction) in code.instructions.iter().enumerate() {
        match (instruction.opcode, instruction.destination) {
            (Opcode::Bgnloop, _) => open_loops.push(position),
            (Opcode::Endloop, _) => drop(open_loops.pop()),
            (Opcode::Undefine, _) | (_, None) => {}
            (_, Some(to)) => {
                let point = write_point(open_loops.first().copied().unwrap_or(position));
                for unit in unit(code, &to.register).into_iter() {
                    to.mask
                        .iter()
                        .for_each(|c| _ = earliest[4 * unit + c].get_or_insert(point));
                }
            }
        }
    }
    earliest
}
