#version 450
#extension GL_KHR_shader_subgroup_basic : require
// target: vulkan1.0

void main() {
    subgroupBarrier();                       // error: needs SPIR-V 1.3: use `--target-env=vulkan1.1`
}
