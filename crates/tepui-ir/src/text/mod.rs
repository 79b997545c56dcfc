//! The text form of a [`Module`](crate::Module), which prints and parses. `docs/ir.md` describes
//! it. It holds all that a module does but places in the source.
//!
//! ```
//! let text = "
//!     fn @halve(%x: f32) -> f32 {
//!       %half: f32 = mul %x, 0.5
//!       return %half
//!     }";
//! let module = tepui_ir::text::parse(text).unwrap();
//! assert!(tepui_ir::text::print(&module).contains("%half: f32 = mul %x, 0.5"));
//! ```

mod mnemonic;
mod parse;
mod print;
mod scalars;

pub use parse::{ParseError, parse};
pub(crate) use print::print_instruction;
pub use print::{print, print_function};
