#version 450
#extension GL_EXT_shared_memory_block : require

// 2: Aliased
shared Reals { float real; };
shared Words { uint word; };
layout(binding = 0) buffer Data { float result; };

void main() {
    real = 1.0;                              // 3: OpStore
    word = 0u;
    result = real;                           // 1: OpLoad %float
}
