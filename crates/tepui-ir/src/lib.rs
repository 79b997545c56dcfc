//! The intermediate representation.

mod shader;

pub use shader::{Api, Profile, Stage, Version};
