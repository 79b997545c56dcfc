#version 460
// A binding stays with the first that has it. Arrays of resources have one dimension.
layout(local_size_x = 1) in;
layout(binding = 1) uniform Settings { int first; } settings[2][3];
layout(binding = 1) uniform sampler2DRect source;
layout(binding = 4, r32f) uniform image2DRect targets[2][2];
layout(binding = 2) uniform atomic_uint left;
layout(location = 7) uniform uint step;

uint take(atomic_uint counter) { return atomicCounterDecrement(counter); }

void main() {
    ivec2 at = ivec2(take(left), atomicCounterSubtract(left, step));
    memoryBarrierAtomicCounter();
    imageStore(targets[1][step], at, texelFetch(source, at + settings[step][2].first));
}
