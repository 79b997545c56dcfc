#version 430
layout(local_size_x = 8, local_size_y = 2) in;
layout(std140, binding = 3) uniform Settings { bool on; layout(row_major) mat2 turn; } settings;
layout(std430, binding = 1) coherent buffer Data { uint total; vec2 items[]; };
layout(binding = 0, offset = 4) uniform atomic_uint counter;
layout(binding = 5, r32i) uniform iimage2D marks;
shared vec2 tile[16];
void main() {
    tile[gl_LocalInvocationIndex] = items[gl_GlobalInvocationID.x];
    memoryBarrierShared();
    barrier();
    if (settings.on) items[items.length() - 1].y = dot(tile[3], settings.turn[1]);
    atomicMax(total, atomicCounterDecrement(counter));
    imageAtomicMin(marks, imageSize(marks) - 1, 4);
}
