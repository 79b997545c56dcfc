#version 450

layout(local_size_x = 1, local_size_x_id = 0, local_size_y = 2) in;

layout(constant_id = 1) const int COUNT = 4;
layout(constant_id = 2) const bool FAST = true;
const int constant = COUNT * 2;

layout(push_constant) uniform Push {
    mediump float scale;
};

layout(set = 1, binding = 0) uniform texture2D depths;
layout(set = 1, binding = 1) uniform samplerShadow compare;

layout(binding = 0) buffer Data {
    uint next;
    float values[];
};

shared float tile[constant];
const vec2 taps[3] = vec2[3](vec2(-1.0, 0.0), vec2(0.0), vec2(1.0, 0.0));

void main() {
    float before = values[gl_LocalInvocationIndex];
    values[gl_LocalInvocationIndex + 1u] = 0.0;
    tile[gl_LocalInvocationIndex] = before * scale;
    barrier();
    if (FAST) return;
    vec3 t = vec3(taps[gl_LocalInvocationIndex], tile[gl_WorkGroupSize.x]);
    values[atomicAdd(next, 1u)] = textureLod(sampler2DShadow(depths, compare), t, 0.0);
}
