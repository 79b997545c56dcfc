//! The limits of the implementation that a shader is compiled for.

use tepui_ir::Api;

/// A limit, named as in glslc's `-flimit`. Every `gl_Max` constant has one of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    MaxDrawBuffers,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits([i32; 1]);

#[allow(unused_variables)]
impl Limit {
    pub fn from_name(name: &str) -> Option<Limit> {
        None
    }
}

#[allow(unused_variables)]
impl Limits {
    /// glslc's defaults for Vulkan, and those of Mesa's llvmpipe for OpenGL.
    pub const fn new(api: Api) -> Limits {
        Limits([8])
    }

    pub const fn get(&self, limit: Limit) -> i32 {
        self.0[limit as usize]
    }

    pub const fn set(&mut self, limit: Limit, value: i32) {
        self.0[limit as usize] = value;
    }
}
