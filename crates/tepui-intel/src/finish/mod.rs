//! From allocated code to just the instructions that the hardware runs.

mod branches;
mod errata;
mod expand;
pub mod validate;

use crate::Device;
use crate::code::Code;

pub fn run(code: &mut Code, device: &Device, predicates_branches: bool) {
    expand::run(code, device);
    if predicates_branches {
        branches::run(code);
    }
    errata::run(code, device);
}
