//! Register allocation.
//!
//! `gather` spells out the moves that messages and partial writes need. `coalesce` joins registers
//! into bundles, so that most moves do nothing, and `assign` finds each bundle a place. `spill`
//! runs before all three, once they have failed without it. `check` verifies the outcome.

mod assign;
mod check;
mod coalesce;
mod gather;
mod lifetimes;
mod liveness;
mod occupancy;
pub mod spill;

use crate::Device;
use crate::code::{Class, Code, GRF_BYTES, Lanes, Operand, Region, Storage};
pub use lifetimes::Lifetimes;

/// The check takes time in proportion to the code times its branches.
const MAX_CHECKED_INSTRUCTIONS: usize = 10_000;

/// Gives every operand its general register. Tells whether they sufficed.
pub fn run(code: &mut Code, device: &Device) -> bool {
    let gathered = gather::run(code, device);
    let lifetimes = Lifetimes::new(code);
    let bundles = coalesce::run(code, &gathered, &lifetimes);
    let Some(addresses) = assign::run(code, device, &bundles, &lifetimes) else {
        return false;
    };
    if cfg!(debug_assertions) && code.insts.len() <= MAX_CHECKED_INSTRUCTIONS {
        debug_assert_eq!(check::run(code, &addresses), Ok(()));
    }
    rewrite(code, &addresses);
    true
}

fn rewrite(code: &mut Code, addresses: &[u16]) {
    let mut insts = std::mem::take(&mut code.insts);
    for inst in &mut insts {
        let reply: u32 = inst.results().map(|reg| code.size(reg)).sum();
        let is_second_half = inst.lanes == Lanes::Half(1) && inst.message.is_none();
        if let Some(message) = &mut inst.message {
            let length = |parts: &[Operand]| {
                parts
                    .iter()
                    .filter_map(|p| p.reg())
                    .map(|reg| code.size(reg))
                    .sum()
            };
            let (first, second) = message.payload.split_at(message.split.into());
            message.lengths = [length(first), length(second), reply].map(|count: u32| count as u8);
        }
        let locate = |operand: &mut Operand| {
            if let Some(reg) = operand.reg() {
                let address = addresses[reg.index()].into();
                *operand = located(*operand, code.class(reg), address, is_second_half);
            }
        };
        locate(&mut inst.dst);
        inst.for_each_read_mut(locate);
    }
    code.insts = insts;
}

/// The operand in the general registers, where its virtual one lies at this address in bytes.
fn located(mut operand: Operand, class: Class, address: u32, is_second_half: bool) -> Operand {
    if class == Class::Scalar {
        operand.region = Region::Scalar;
    }
    let skipped = match is_second_half && class != Class::Half {
        true => operand.half_distance(),
        false => 0,
    };
    operand.storage = Storage::Grf((address / GRF_BYTES) as u8);
    operand.advanced(address % GRF_BYTES + skipped)
}
