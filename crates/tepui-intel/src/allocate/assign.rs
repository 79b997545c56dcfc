//! Finds general registers for each bundle and each lone register, in the order of their starts.
//!
//! Lone ones take the lowest that are free and bundles the highest, which keeps long stretches
//! open. Scalars are first packed eight to a register.

use std::ops::Range;

use smallvec::SmallVec;

use super::Lifetimes;
use super::coalesce::{Bundle, Bundles, FIRST_LAST_REGISTER};
use super::occupancy::Occupancy;
use crate::Device;
use crate::code::{Class, Code, GRF_BYTES, GRF_COUNT, NOWHERE, Reg};

// Sets of general registers that a request may start at.
const ANY: u128 = u128::MAX;
const EVEN: u128 = ANY / 3;
const FROM_R0: u128 = 1;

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
    /// The time at which its first part starts to live.
    start: u32,
    /// In general registers.
    length: u32,
    /// It has little choice, and so is placed first.
    is_urgent: bool,
}

/// The address of each register, in bytes from r0.
pub fn run(
    code: &Code,
    device: &Device,
    bundles: &Bundles,
    lifetimes: &Lifetimes,
) -> Option<Vec<u16>> {
    let requests = requests(code, bundles, lifetimes);
    let mut requests: Vec<&Request> = requests.iter().collect();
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

fn place_all(code: &Code, requests: &[&Request], is_reply: &[bool]) -> Option<Vec<u16>> {
    let mut occupancy = Occupancy::new(2 * code.insts.len());
    let mut addresses = vec![0; code.regs.len()];
    for request in requests {
        let mut free = request.allowed;
        // The payload is where it is, and may share its registers.
        for part in request.parts.iter().filter(|_| request.allowed != FROM_R0) {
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

impl Request {
    fn new(code: &Code, parts: SmallVec<[Part; 1]>, allowed: u128) -> Request {
        let ends = parts
            .iter()
            .map(|part| part.offset / GRF_BYTES + code.size(part.reg));
        Request {
            start: parts.iter().map(|part| part.times.start).min().unwrap_or(0),
            length: ends.max().unwrap_or(0),
            parts,
            allowed,
            is_urgent: false,
        }
    }
}

fn requests(code: &Code, bundles: &Bundles, lifetimes: &Lifetimes) -> Vec<Request> {
    let part = |reg, offset| Part {
        reg,
        offset,
        times: lifetimes.of(reg),
    };
    let mut requests = Vec::with_capacity(code.insts.len());
    let filled = bundles
        .all
        .iter()
        .filter(|bundle| !bundle.members.is_empty());
    requests.extend(filled.map(|bundle| bundle_request(code, bundles, bundle, part)));
    let mut scalars = Vec::new();
    for (reg, _) in lifetimes.iter() {
        if bundles.places[reg.index()].0 != NOWHERE {
            continue;
        }
        if code.class(reg) == Class::Scalar {
            scalars.push(reg);
        } else {
            let allowed = if code.size(reg) > 1 { EVEN } else { ANY };
            requests.push(Request::new(code, [part(reg, 0)].into(), allowed));
        }
    }
    for bank in banks(scalars, lifetimes) {
        let parts = bank.into_iter().map(|(reg, word)| part(reg, 4 * word));
        requests.push(Request::new(code, parts.collect(), ANY));
    }
    requests
}

fn bundle_request(
    code: &Code,
    bundles: &Bundles,
    bundle: &Bundle,
    part: impl Fn(Reg, u32) -> Part,
) -> Request {
    let offset = |reg: &Reg| bundles.places[reg.index()].1;
    let lowest = match bundle.is_fixed {
        true => 0,
        false => bundle.members.iter().map(offset).min().unwrap_or(0),
    };
    let parts = bundle.members.iter().map(|reg| {
        let bytes = (offset(reg) - lowest) as u32 * GRF_BYTES;
        part(*reg, code.regs[reg.index()].fixed.map_or(bytes, u32::from))
    });
    let aligned = bundle
        .even_offset()
        .map_or(ANY, |even| EVEN << ((even - lowest) & 1));
    let allowed = match (bundle.is_fixed, bundle.is_last) {
        (true, _) => FROM_R0,
        (_, true) => aligned & ANY << FIRST_LAST_REGISTER,
        _ => aligned,
    };
    Request {
        is_urgent: bundle.is_fixed || bundle.is_last,
        ..Request::new(code, parts.collect(), allowed)
    }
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
