#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#define HOLDS(claim) { int proof[(claim) ? 1 : -1]; }

layout(binding = 0) buffer Data { uint64_t wide; int8_t narrow; float16_t real; };

void main() {
    HOLDS(int8_t(127) + int8_t(1) == int8_t(-128))
    HOLDS(uint8_t(200) + int16_t(100) == 300s)
    HOLDS(0xFFFFFFFFu + 1ul == 0x100000000ul)
    HOLDS(-1 + 0ul == 0xFFFFFFFFFFFFFFFFul)
    HOLDS(9007199254740993l - 9007199254740992l == 1l)
    HOLDS(uint64_t(2) << 32 == 0x200000000ul)
    HOLDS(max(-3l, 2l) == 2l)

    // The mask is one bit short of all ones, which no double can tell.
    wide &= 0xFFFFFFFFFFFFFFFEul;  // 1: OpBitwiseAnd
    narrow = abs(narrow);          // 1: SAbs
    real = sin(real) * 2.0hf;      // 1: OpFMul %half
}
