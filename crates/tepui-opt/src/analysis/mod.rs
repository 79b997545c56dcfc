//! Facts about code that passes, the linker and targets share. Nothing here changes anything.

pub mod calls;
mod counted_loop;
pub mod interface;
pub mod memory;
mod nonuniform;
pub mod offsets;

pub use crate::passes::dead_code::demanded_components;
pub use counted_loop::{CountedLoop, counted_loop};
pub use nonuniform::{NonUniform, may_have_nonuniform};
