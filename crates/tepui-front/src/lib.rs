//! The front end: GLSL text to IR.

pub mod language;
pub mod number;
pub mod preprocess;
pub mod token;
