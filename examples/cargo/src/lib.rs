//! The shaders of a triangle, as `vkCreateShaderModule` takes them. `build.rs` compiles them.

pub const VERTEX: &[u32] = include!(concat!(env!("OUT_DIR"), "/triangle.vert.rs"));
pub const FRAGMENT: &[u32] = include!(concat!(env!("OUT_DIR"), "/triangle.frag.rs"));

#[test]
fn they_are_spirv_for_vulkan_1_1() {
    for words in [VERTEX, FRAGMENT] {
        assert_eq!(words[..2], [0x0723_0203, 0x0001_0300]);
    }
}
