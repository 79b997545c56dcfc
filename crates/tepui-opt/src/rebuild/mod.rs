//! How every pass works: it replays the old body, an instruction at a time, into a [`Folder`].
//!
//! The folder folds constants, applies the algebraic rules and numbers values as it goes, so
//! whatever a pass uncovers is simplified before the next instruction sees it.

mod folder;
mod merges;
mod numbering;
mod replay;
mod source;

pub use folder::Folder;
pub use replay::Replay;
pub(crate) use replay::{bind_results, end_control, known_arm};
pub use source::Source;
