//! Passes over machine code with virtual registers. `pipeline` has their order.

pub mod combine_constants;
pub mod dead_code;
pub mod flags;
pub mod fuse;
pub mod place;
pub mod reassociate;
pub mod scalars;
pub mod schedule;
