//! The optimiser, and the lowerings that several targets need.
//!
//! `pipeline` has the order of the passes. Each pass in `passes` replays a function through the
//! folder of `rebuild`, which applies `rules` and numbers values on the way.

pub mod analysis;
mod context;
pub mod lower;
mod options;
mod passes;
mod pipeline;
pub mod rebuild;
mod rules;
mod trace;

pub use options::{Options, Pass, PassSet};
pub use pipeline::{optimise, optimise_again};
pub use trace::{Stopwatch, Trace};
