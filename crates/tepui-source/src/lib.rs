//! What every phase shares: source files, places in them, interned names and diagnostics.

mod diagnostic;
mod file;
mod lint;
mod map;
mod names;
mod render;
pub mod shader_test;
mod span;
mod suggest;

pub use diagnostic::{Diagnostic, Diagnostics, Label, Note, Severity};
pub use file::{FileId, LineDirective, Position, SourceFile, decode};
pub use lint::Lint;
pub use map::{Expansion, SourceMap};
pub use names::{Name, Names};
pub use render::render;
pub use span::{Location, Span};
pub use suggest::nearest;
