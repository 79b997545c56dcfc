#version 450
// What only OpenGL has: loose uniforms, counters, and bindings without a set.
layout(location = 2) uniform mat4 transform;
layout(binding = 1, offset = 8) uniform atomic_uint drawn;
layout(location = 0, xfb_offset = 16) out vec4 captured;

void main() { captured = transform[atomicCounterIncrement(drawn)]; }
