#version 450
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int COUNT = 4;
layout(constant_id = 2) const bool FAST = true;
layout(push_constant) uniform Push { mediump float scale; };
layout(set = 1, binding = 0) uniform texture2D depths;
layout(set = 1, binding = 1) uniform samplerShadow compare;
layout(binding = 0) buffer Data { uint next; float values[]; };
shared float tile[COUNT * 2];
const vec2 taps[3] = vec2[](vec2(-1.0, 0.0), vec2(0.0), vec2(1.0, 0.0));
void main() {
    uint i = gl_LocalInvocationIndex;
    float before = values[i];
    values[i + 1u] = 0.0;
    tile[i] = before * scale;
    barrier();
    if (FAST) return;
    float lit = textureLod(sampler2DShadow(depths, compare), vec3(taps[i], tile[gl_WorkGroupSize.x]), 0.0);
    values[atomicAdd(next, 1u)] = lit;
}
