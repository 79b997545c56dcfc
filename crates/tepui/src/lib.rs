//! An optimising GLSL compiler.
//!
//! It compiles from memory and touches no files: an [`Includer`] supplies what `#include` names.
//!
//! ```
//! use tepui::{Compiler, Options, Source};
//!
//! let text = "#version 450
//!     layout(location = 0) out vec4 color;
//!     void main() { color = vec4(BRIGHTNESS); }";
//! let mut options = Options::default();
//! options.define("BRIGHTNESS", "0.5");
//!
//! let compilation = Compiler::new().compile(Source::new("grey.frag", text), &options);
//! for diagnostic in &compilation.diagnostics {
//!     eprint!("{diagnostic}");
//! }
//! let words = compilation.spirv().expect("the shader has no errors");
//! assert_eq!(words[0], 0x0723_0203);
//! ```

#![warn(missing_docs)]

mod compilation;
mod compiler;
mod options;
mod program;
#[cfg(feature = "cli")]
pub mod run;
mod source;
mod statistics;
mod target;
mod tgsi;

pub use compilation::{Compilation, Diagnostic, Output, Place, Severity};
pub use compiler::Compiler;
pub use options::{Emit, OptionError, Options, ResourceKind, Warnings};
pub use program::Program;
pub use source::{MAX_SOURCE_BYTES, Source, Stage};
pub use statistics::{Measurement, Statistics};
pub use target::{SpirvVersion, TargetEnv};
pub use tepui_front::preprocess::{IncludeRequest, Included, Includer};
pub use tepui_spirv::reflect;
pub use tgsi::Tgsi;
