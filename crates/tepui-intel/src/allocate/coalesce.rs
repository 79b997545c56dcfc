//! Joins the two sides of a move, so that it does nothing.
//!
//! A bundle is registers at fixed distances from one another. Each tuple starts as one, and so does
//! the thread's payload. A move joins two bundles if, once they are lined up by it, no place has
//! to hold two values at a time.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;

use super::Lifetimes;
use super::gather::Gathered;
use super::liveness::Liveness;
use crate::code::{Class, Code, GRF_BYTES, NOWHERE, Nesting, Opcode, Reg};

/// The first register that the last message may come from.
pub const FIRST_LAST_REGISTER: i32 = 112;
/// Joining makes no bundle longer than this, since a long one is hard to place.
const MAX_GROWN_LENGTH: i32 = 16;

/// A stretch of time during which a slot holds a value.
#[derive(Clone)]
struct Segment {
    times: Range<u32>,
    value: Reg,
}

/// A place in a bundle, and when it is taken.
struct Slot {
    offsets: Range<i32>,
    class: Class,
    /// In order.
    segments: SmallVec<[Segment; 2]>,
}

#[derive(Default)]
pub struct Bundle {
    pub members: SmallVec<[Reg; 4]>,
    slots: SmallVec<[Slot; 1]>,
    /// Its offsets are the numbers of general registers.
    pub is_fixed: bool,
    /// It holds a payload of the thread's last message.
    pub is_last: bool,
}

pub struct Bundles {
    /// One that has joined another is empty.
    pub all: Vec<Bundle>,
    /// The bundle of each register, if it has one, and its offset there in general registers.
    pub places: Vec<(u32, i32)>,
}

struct Coalescer<'a> {
    code: &'a Code,
    lifetimes: &'a Lifetimes,
    liveness: Liveness,
    /// For each register, the one whose value it has: itself, unless it is a twin.
    values: Vec<Reg>,
    bundles: Bundles,
    /// By how much the bundles of the last message may still grow.
    room_at_end: i32,
}

pub fn run(code: &Code, gathered: &Gathered, lifetimes: &Lifetimes) -> Bundles {
    let mut values: Vec<Reg> = (0..code.regs.len() as u32).map(Reg).collect();
    gathered
        .twins
        .iter()
        .for_each(|&(copy, original)| values[copy.index()] = original);
    let mut coalescer = Coalescer {
        code,
        lifetimes,
        liveness: Liveness::new(code),
        values,
        bundles: Bundles {
            all: Vec::with_capacity(code.insts.len() / 2),
            places: vec![(NOWHERE, 0); code.regs.len()],
        },
        // Each of two ranges may lose a register to alignment, and no reply goes to the last.
        room_at_end: 13,
    };
    let fixed = lifetimes.iter().filter_map(|(reg, _)| {
        Some((
            reg,
            i32::from(code.regs[reg.index()].fixed?) / GRF_BYTES as i32,
        ))
    });
    coalescer.start_bundle(fixed).is_fixed = true;
    for tuple in &gathered.tuples {
        let mut length = 0;
        let regs = (tuple.first.0..tuple.first.0 + tuple.count).map(Reg);
        let members = regs.map(|reg| {
            let offset = length;
            length += code.size(reg) as i32;
            (reg, offset)
        });
        coalescer.start_bundle(members).is_last = tuple.is_last;
        coalescer.room_at_end -= if tuple.is_last { length } else { 0 };
    }
    for (to, from) in moves(code) {
        coalescer.join(to, from);
    }
    coalescer.bundles
}

/// The moves between registers of one shape, those in the most loops first.
fn moves(code: &Code) -> Vec<(Reg, Reg)> {
    let nesting = code.has_op(Opcode::Do).then(|| Nesting::new(&code.insts));
    let loop_depth = |place| {
        nesting
            .as_ref()
            .map_or(0, |all| all.scope_at(place).loop_depth)
    };
    let found = (0..).zip(&code.insts).filter_map(|(place, inst)| {
        let (from, to) = (inst.copied()?.whole_reg()?, inst.dst.whole_reg()?);
        let is_alike = code.class(to) == code.class(from) && code.class(to) != Class::Scalar;
        is_alike.then(|| (Reverse(loop_depth(place)), to, from))
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|one| one.0);
    found.into_iter().map(|(_, to, from)| (to, from)).collect()
}

impl Bundle {
    fn extent(&self) -> Range<i32> {
        let offsets = self.slots.iter().map(|slot| slot.offsets.clone());
        offsets
            .reduce(|all, one| all.start.min(one.start)..all.end.max(one.end))
            .unwrap_or_default()
    }

    /// An offset that must fall on an even register, so that no two wide operands overlap by half.
    pub fn even_offset(&self) -> Option<i32> {
        let wide = self.slots.iter().find(|slot| slot.offsets.len() > 1);
        if self.is_fixed {
            Some(0)
        } else {
            wide.map(|slot| slot.offsets.start)
        }
    }
}

impl Slot {
    /// The segments that overlap a stretch of time.
    fn during(&self, times: &Range<u32>) -> Range<usize> {
        let first = self
            .segments
            .partition_point(|one| one.times.end <= times.start);
        first..first + self.segments[first..].partition_point(|one| one.times.start < times.end)
    }

    fn can_take(&self, other: &Slot) -> bool {
        other.segments.iter().all(|new| {
            let overlapping = &self.segments[self.during(&new.times)];
            overlapping.iter().all(|old| old.value == new.value)
        })
    }

    fn take(&mut self, other: Slot) {
        for mut new in other.segments {
            let overlapping = self.during(&new.times);
            for old in &self.segments[overlapping.clone()] {
                new.times = new.times.start.min(old.times.start)..new.times.end.max(old.times.end);
            }
            if overlapping.is_empty() {
                self.segments.insert(overlapping.start, new);
            } else {
                self.segments[overlapping.start] = new;
                self.segments.drain(overlapping.start + 1..overlapping.end);
            }
        }
    }
}

fn shifted(offsets: &Range<i32>, by: i32) -> Range<i32> {
    offsets.start + by..offsets.end + by
}

impl Coalescer<'_> {
    fn start_bundle(&mut self, members: impl Iterator<Item = (Reg, i32)>) -> &mut Bundle {
        let (mut bundle, number) = (Bundle::default(), self.bundles.all.len());
        for (reg, offset) in members {
            self.bundles.places[reg.index()] = (number as u32, offset);
            bundle.members.push(reg);
            let (class, value) = (self.code.class(reg), self.values[reg.index()]);
            // Nothing joins a scalar, so one slot will do for a register of them.
            if class == Class::Scalar
                && bundle
                    .slots
                    .last()
                    .is_some_and(|s| s.offsets.start == offset)
            {
                continue;
            }
            let by_lane = (class == Class::Varying)
                .then(|| self.liveness.of(reg))
                .flatten();
            let whole_life = [self.lifetimes.of(reg)];
            let spans = by_lane.unwrap_or(&whole_life).iter().cloned();
            bundle.slots.push(Slot {
                offsets: offset..offset + self.code.size(reg) as i32,
                class,
                segments: spans.map(|times| Segment { times, value }).collect(),
            });
        }
        self.bundles.all.push(bundle);
        &mut self.bundles.all[number]
    }

    fn place_of(&mut self, reg: Reg) -> (usize, i32) {
        if self.bundles.places[reg.index()].0 == NOWHERE {
            self.start_bundle([(reg, 0)].into_iter());
        }
        let (bundle, offset) = self.bundles.places[reg.index()];
        (bundle as usize, offset)
    }

    fn join(&mut self, to: Reg, from: Reg) {
        let mut sides = [self.place_of(to), self.place_of(from)];
        let all = &self.bundles.all;
        sides.sort_by_key(|side| Reverse((all[side.0].is_fixed, all[side.0].members.len())));
        let [(host, host_offset), (guest, guest_offset)] = sides;
        let shift = host_offset - guest_offset;
        if host == guest || !self.can_join(host, guest, shift) {
            return;
        }
        let guest = std::mem::take(&mut self.bundles.all[guest]);
        let bundle = &mut self.bundles.all[host];
        for &member in &guest.members {
            let place = &mut self.bundles.places[member.index()];
            *place = (host as u32, place.1 + shift);
        }
        bundle.members.extend(guest.members);
        bundle.is_last |= guest.is_last;
        for mut slot in guest.slots {
            slot.offsets = shifted(&slot.offsets, shift);
            match bundle
                .slots
                .iter_mut()
                .find(|own| own.offsets == slot.offsets)
            {
                Some(own) => own.take(slot),
                None => bundle.slots.push(slot),
            }
        }
    }

    /// If they can, the growth of a bundle of the last message is booked.
    fn can_join(&mut self, host: usize, guest: usize, shift: i32) -> bool {
        let (host, guest) = (&self.bundles.all[host], &self.bundles.all[guest]);
        let (own, other) = (host.extent(), shifted(&guest.extent(), shift));
        let length = own.end.max(other.end) - own.start.min(other.start);
        let growth = match (host.is_last, guest.is_last) {
            (true, true) => return false,
            (true, _) => length - own.len() as i32,
            (_, true) => length - other.len() as i32,
            _ => 0,
        };
        let has_room = match host.is_fixed {
            true => !guest.is_last && other.start >= 0 && other.end <= FIRST_LAST_REGISTER,
            false => length <= MAX_GROWN_LENGTH && (growth == 0 || growth <= self.room_at_end),
        };
        let alignments = host.even_offset().zip(guest.even_offset());
        let is_aligned = alignments.is_none_or(|(own, other)| (own - other - shift) % 2 == 0);
        let fits = |slot: &Slot| {
            let offsets = shifted(&slot.offsets, shift);
            let overlaps =
                |own: &&Slot| own.offsets.start < offsets.end && offsets.start < own.offsets.end;
            let mut overlapping = host.slots.iter().filter(overlaps);
            overlapping
                .all(|own| own.offsets == offsets && own.class == slot.class && own.can_take(slot))
        };
        let can_join = has_room && is_aligned && guest.slots.iter().all(fits);
        self.room_at_end -= if can_join { growth } else { 0 };
        can_join
    }
}
