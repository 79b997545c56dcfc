//! What every phase shares: source files, places in them, interned names and diagnostics.

mod diagnostic;
mod file;
mod lint;
mod map;
mod names;
mod option_error;
mod render;
pub mod shader_test;
mod span;
mod stage;
mod suggest;

pub use diagnostic::{Diagnostic, Diagnostics, Label, Note, Severity};
pub use file::{FileId, LineDirective, Position, SourceFile, decode};
pub use lint::Lint;
pub use map::{Expansion, SourceMap};
pub use names::{Name, Names};
pub use option_error::OptionError;
pub use render::render;
pub use span::{Location, Span};
pub use stage::{STAGES, Stage};
pub use suggest::nearest;
