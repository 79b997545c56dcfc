//! Finds general registers for each bundle and each lone register, in the order of their starts.
//!
//! Lone ones take the lowest that are free and bundles the highest, which keeps long stretches
//! open. Scalars are first packed eight to a register.

use std::ops::Range;

use smallvec::SmallVec;

use super::Lifetimes;
use super::coalesce::{Bundles, FIRST_LAST_REGISTER};
use crate::Device;
use crate::code::{Class, Code, GRF_BYTES, GRF_COUNT, NOWHERE, Reg};

const EVEN: u128 = u128::MAX / 3;

/// Which registers are taken at each time: a segment tree of masks.
struct Occupancy {
    leaves: usize,
    /// Of each node: what is taken during all of its time, and what during any.
    nodes: Vec<[u128; 2]>,
}

impl Occupancy {
    fn new(times: usize) -> Occupancy {
        Occupancy {
            leaves: times,
            nodes: vec![[0; 2]; 2 * times],
        }
    }

    /// Visits the nodes that make up a stretch of time with true, and those above them with false.
    fn visit(leaves: usize, times: &Range<u32>, mut visit: impl FnMut(usize, bool)) {
        let (mut low, mut high) = (leaves + times.start as usize, leaves + times.end as usize);
        let (mut first, mut last) = (low, high - 1);
        while low < high {
            if low % 2 == 1 {
                visit(low, true);
            }
            if high % 2 == 1 {
                visit(high - 1, true);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
        while last > 1 {
            (first, last) = (first / 2, last / 2);
            visit(first, false);
            visit(last, false);
        }
    }

    fn taken(&self, times: &Range<u32>) -> u128 {
        let mut mask = 0;
        Occupancy::visit(self.leaves, times, |node, is_part| {
            mask |= self.nodes[node][usize::from(is_part)]
        });
        mask
    }

    fn take(&mut self, times: &Range<u32>, mask: u128) {
        Occupancy::visit(self.leaves, times, |node, is_part| {
            self.nodes[node][0] |= if is_part { mask } else { 0 };
            self.nodes[node][1] |= mask;
        });
    }
}

struct Part {
    reg: Reg,
    /// In bytes, from the request's first register.
    offset: u32,
    times: Range<u32>,
}

/// Registers that are placed together.
struct Request {
    parts: SmallVec<[Part; 1]>,
    /// The general registers that it may start at.
    allowed: u128,
    start: u32,
    length: u32,
    is_urgent: bool,
}

/// The address of each register, in bytes from r0.
pub fn run(
    code: &Code,
    device: &Device,
    bundles: &Bundles,
    lifetimes: &Lifetimes,
) -> Option<Vec<u16>> {
    let mut requests = requests(code, bundles, lifetimes);
    let mut is_reply = vec![false; code.regs.len()];
    for inst in code.insts.iter().filter(|inst| inst.message.is_some()) {
        inst.results()
            .for_each(|reg| is_reply[reg.index()] = device.errata.last_register_takes_no_reply);
    }
    requests.sort_by_key(|request| (!request.is_urgent, request.start));
    place_all(code, &requests, &is_reply).or_else(|| {
        // The lone registers may have left no stretch long enough.
        let unit = u32::from(code.width / 8);
        requests.sort_by_key(|request| (!request.is_urgent, request.length <= unit));
        place_all(code, &requests, &is_reply)
    })
}

fn place_all(code: &Code, requests: &[Request], is_reply: &[bool]) -> Option<Vec<u16>> {
    let mut occupancy = Occupancy::new((2 * code.insts.len()).next_power_of_two());
    let mut addresses = vec![0; code.regs.len()];
    for request in requests {
        let mut free = request.allowed;
        // The payload is where it is, and may share its registers.
        for part in request.parts.iter().filter(|_| request.allowed != 1) {
            let last = u128::from(is_reply[part.reg.index()]) << (GRF_COUNT - 1);
            let (open, first) = (
                !(occupancy.taken(&part.times) | last),
                part.offset / GRF_BYTES,
            );
            free = (first..first + code.size(part.reg)).fold(free, |free, at| free & open >> at);
        }
        let base = match request.length > u32::from(code.width / 8) {
            _ if free == 0 => return None,
            true => free.ilog2(),
            false => free.trailing_zeros(),
        };
        for part in &request.parts {
            let address = base * GRF_BYTES + part.offset;
            addresses[part.reg.index()] = address as u16;
            occupancy.take(
                &part.times,
                ((1 << code.size(part.reg)) - 1) << (address / GRF_BYTES),
            );
        }
    }
    Some(addresses)
}

fn requests(code: &Code, bundles: &Bundles, lifetimes: &Lifetimes) -> Vec<Request> {
    let part = |reg, offset| Part {
        reg,
        offset,
        times: lifetimes.of(reg),
    };
    let request = |parts: SmallVec<[Part; 1]>, allowed, is_urgent| {
        let ends = parts
            .iter()
            .map(|part| part.offset / GRF_BYTES + code.size(part.reg));
        Request {
            start: parts.iter().map(|part| part.times.start).min().unwrap_or(0),
            length: ends.max().unwrap_or(0),
            parts,
            allowed,
            is_urgent,
        }
    };
    let mut requests = Vec::new();
    for bundle in bundles
        .all
        .iter()
        .filter(|bundle| !bundle.members.is_empty())
    {
        let offset = |reg: &Reg| bundles.places[reg.index()].1;
        let lowest = bundle
            .members
            .iter()
            .map(offset)
            .min()
            .filter(|_| !bundle.is_fixed)
            .unwrap_or(0);
        let parts = bundle.members.iter().map(|reg| {
            let fixed = code.regs[reg.index()].fixed;
            part(
                *reg,
                fixed.map_or((offset(reg) - lowest) as u32 * GRF_BYTES, u32::from),
            )
        });
        let aligned = bundle
            .even_offset()
            .map_or(u128::MAX, |even| EVEN << ((even - lowest) & 1));
        let allowed = match (bundle.is_fixed, bundle.is_last) {
            (true, _) => 1,
            (_, true) => aligned & u128::MAX << FIRST_LAST_REGISTER,
            _ => aligned,
        };
        requests.push(request(
            parts.collect(),
            allowed,
            bundle.is_fixed || bundle.is_last,
        ));
    }
    let lone = lifetimes
        .iter()
        .map(|entry| entry.0)
        .filter(|reg| bundles.places[reg.index()].0 == NOWHERE);
    let (scalars, others): (Vec<Reg>, Vec<Reg>) =
        lone.partition(|&reg| code.class(reg) == Class::Scalar);
    for reg in others {
        let allowed = if code.size(reg) > 1 { EVEN } else { u128::MAX };
        requests.push(request([part(reg, 0)].into(), allowed, false));
    }
    for bank in banks(scalars, lifetimes) {
        let parts = bank.into_iter().map(|(reg, word)| part(reg, 4 * word));
        requests.push(request(parts.collect(), u128::MAX, false));
    }
    requests
}

/// Shares out scalars among registers of eight words. Gives each register's scalars and their words.
fn banks(mut scalars: Vec<Reg>, lifetimes: &Lifetimes) -> Vec<Vec<(Reg, u32)>> {
    scalars.sort_by_key(|&reg| lifetimes.of(reg).start);
    let mut banks: Vec<Vec<(Reg, u32)>> = Vec::new();
    // The banks that hold a live scalar, and until when each of their words is taken.
    let mut open: Vec<(usize, [u32; 8])> = Vec::new();
    for reg in scalars {
        let times = lifetimes.of(reg);
        let is_free = |until: &u32| *until <= times.start;
        open.retain(|(_, words)| !words.iter().all(is_free));
        if open.len() == GRF_COUNT as usize {
            // More cannot be placed anyway, so they need not be searched.
            open.pop();
        }
        if !open.iter().any(|(_, words)| words.iter().any(is_free)) {
            open.push((banks.len(), [0; 8]));
            banks.push(Vec::new());
        }
        let mut words = open
            .iter_mut()
            .flat_map(|(bank, words)| (0..).zip(words).map(|(word, until)| (*bank, word, until)));
        if let Some((bank, word, until)) = words.find(|entry| is_free(entry.2)) {
            *until = times.end;
            banks[bank].push((reg, word));
        }
    }
    banks
}
