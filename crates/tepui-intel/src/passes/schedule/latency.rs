//! Sends each lookup as early as its parameters and the spare registers allow.

use super::{blocks, is_ordered};
use crate::code::{Code, Effect, Inst, Opcode};

/// Lookups move up only while fewer words than this are live.
const COMFORTABLE_WORDS: u32 = 8 * 88;
/// How far a lookup may move up, and how many instructions may come along.
const MAX_DISTANCE: usize = 96;
const MAX_COMPANIONS: usize = 12;

fn result_words(code: &Code, inst: &Inst) -> u32 {
    inst.results().map(|reg| code.words(reg)).sum()
}

/// `pressure` has the words that are live after each instruction.
pub fn for_latency(code: &mut Code, pressure: &[u32]) {
    let is_lookup = |inst: &Inst| inst.op == Opcode::Send && inst.effect == Effect::Pinned;
    if !code.insts.iter().any(is_lookup) {
        return;
    }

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
