//! The sizes past which the preprocessor refuses a shader. All are far above real shaders'.

/// The bytes of a shader and all that it includes, counting a file each time.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;

/// The tokens of a shader after preprocessing.
pub const MAX_TOKENS: usize = 1 << 22;

/// The tokens that directives and macro expansions handle, in all.
pub const MAX_MACRO_WORK: usize = 1 << 23;

/// Macros within the bodies of macros.
pub const MAX_MACRO_DEPTH: usize = 1024;

/// Macros within the arguments of macros, and parentheses in an `#if`.
pub const MAX_NESTING: usize = 256;

/// The parameters of one macro.
pub const MAX_PARAMETERS: usize = 256;

/// The bytes of a token that `##` makes, or that is continued over lines.
pub const MAX_JOINED_LENGTH: usize = 1024;

/// Files that include each other.
pub const MAX_INCLUDE_DEPTH: usize = 200;

/// The `#include`s that are obeyed, in all.
pub const MAX_INCLUDES: usize = 1 << 16;
