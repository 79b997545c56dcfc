//! The passes over selected code, and their order.

mod addresses;
mod branches;
mod coalesce;
mod fuse;
mod immediates;
mod liveness;
pub mod merge_temps;
mod outputs;
#[cfg(test)]
mod random_tests;
mod rename;
mod usage;
mod vectorise;

use tepui_ir::Stage;
use tepui_opt::{Options, Pass, PassSet};

use crate::code::Code;

pub fn run(code: &mut Code, stage: Stage, options: &Options) {
    let passes = options.passes;
    usage::remove_dead_channels(code);
    // `-O0` leaves the code as it was selected.
    if passes != PassSet::NONE {
        fuse::run(code);
        usage::remove_dead_channels(code);
        outputs::run(code, stage);
        coalesce::run(code);
        outputs::run(code, stage);
        branches::run(code);
        vectorise::run(code);
        usage::remove_dead_channels(code);
    }
    addresses::run(code);
    if passes.contains(Pass::MergeTemps) {
        options.timed(Pass::MergeTemps.name(), || merge_temps::run(code));
    } else {
        merge_temps::apply(code, &merge_temps::Renaming::unmerged(code));
    }
    branches::remove_empty_arms(code);
    immediates::run(code);
}
