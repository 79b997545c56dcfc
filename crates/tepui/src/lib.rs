//! An optimising GLSL compiler.
//!
//! ```
//! use tepui::{Compiler, Options, Source};
//!
//! let text = "#version 450
//!     layout(location = 0) out vec4 color;
//!     void main() { color = vec4(BRIGHTNESS); }";
//! let mut options = Options::default();
//! options.define("BRIGHTNESS", "0.5");
//! let words = Compiler::new().compile(Source::new("grey.frag", text), &options).into_spirv()?;
//! assert_eq!(words[0], 0x0723_0203);
//! # Ok::<(), tepui::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | compile a stage, or link several | [`Compiler::compile`], [`Compiler::link`] |
//! | choose the target, macros and warnings | [`Options`] |
//! | supply `#include`s | [`FileIncluder`], or an [`Includer`] of your own |
//! | show errors and warnings | [`Diagnostic`] |
//! | find bindings and layouts | [`reflect`] |
//! | compile a folder in a `build.rs` | [`Build`] |
//!
//! The compiler itself touches no files and has no global state. The default feature `cli` builds
//! the command; a library's user switches it off with `default-features = false`.

#![warn(missing_docs)]

mod build;
mod compilation;
mod compiler;
mod diagnostic;
mod files;
mod intel;
mod linking;
mod named_strings;
mod options;
mod pipeline;
mod program;
#[cfg(feature = "cli")]
pub mod run;
mod source;
mod statistics;
mod target;
mod tgsi;
mod webgl;

pub use build::Build;
pub use compilation::{Compilation, Output};
pub use compiler::Compiler;
pub use diagnostic::{Diagnostic, Error, Note, Place, Severity};
pub use files::FileIncluder;
pub use intel::{Device, Kernel};
pub use options::{Emit, Options, ResourceKind, Warnings};
pub use program::Program;
pub use source::{MAX_SOURCE_BYTES, Source};
pub use statistics::{Measurement, Statistics};
pub use target::{SpirvVersion, TargetEnv};
pub use tepui_front::preprocess::{IncludeRequest, Included, Includer};
pub use tepui_source::{Lint, OptionError, Stage};
#[doc(inline)]
pub use tepui_spirv::reflect;
pub use tgsi::Tgsi;
