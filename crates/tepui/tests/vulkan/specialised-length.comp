#version 450

layout(constant_id = 0) const int COUNT = 1;
layout(binding = 0) buffer Data { float reals[4]; };

// Unrolling gives indices past the default length, which GLSL cannot state as literals.
void main() {
    float cells[COUNT];
    for (int i = 0; i < 3; i++) cells[i] = reals[i];   // 0: OpLoopMerge
    reals[3] = cells[gl_LocalInvocationIndex];
}
