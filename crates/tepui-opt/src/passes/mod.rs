//! The passes. `cse` and `algebra` have no file here: the folder applies them during every other.

pub mod bypass_copies;
pub mod dead_code;
pub mod dead_stores;
pub mod exactness;
pub mod flatten;
pub mod initialisers;
pub mod inline;
pub mod linked_lengths;
pub mod promote;
pub mod simplify;
pub mod split_copies;
pub mod unroll;
