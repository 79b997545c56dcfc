//! What every phase shares: source files, places in them, interned names and diagnostics.

mod names;
mod span;

pub use names::{Name, Names};
pub use span::{Location, Span};
