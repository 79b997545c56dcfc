#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
// target: vulkan1.0

layout(binding = 0) uniform texture2D textures[];   // 2: OpTypeRuntimeArray
layout(binding = 1) uniform sampler filtering;
layout(binding = 2) uniform sampler2D few[4];
layout(binding = 3) buffer Data { vec4 colour; } data[];
layout(location = 0) flat in int index;
layout(location = 1) nonuniformEXT flat in int other;
layout(location = 0) out vec4 result;

// 1: OpCapability SampledImageArrayNonUniformIndexing
// 1: OpCapability StorageBufferArrayNonUniformIndexing
vec4 fetch(sampler2D picked) {
    return texture(nonuniformEXT(picked), vec2(0.5));
}

// also: SampledImageArrayNonUniformIndexing
// 14:  NonUniform
void main() {
    // The index, the pointer, the texture and the pair.
    result = texture(nonuniformEXT(sampler2D(textures[index], filtering)), vec2(0.5));
    // Its uniform twin shares none of them.
    result += texelFetch(textures[index], ivec2(0), 0);
    // The index and the pointer.
    result += data[other].colour;
    // The index, the pointer and the handle.
    result += fetch(few[index + 1]);
    // The index, both pointers, the handle and its image.
    int later = nonuniformEXT(index + 2);
    result += texelFetch(few[later - 3], ivec2(0), 0) + data[later].colour;
}
