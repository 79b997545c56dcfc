#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(binding = 0) buffer Data { uint is_wrong; uint64_t wide; int8_t narrow; };

// Every comparison folds to true, and so nothing counts.
// 0: OpAtomicIAdd
void expect(bool holds) {
    if (!holds) atomicAdd(is_wrong, 1u);
}

void main() {
    expect(bitCount(int8_t(-1)) == int8_t(8));
    expect(bitCount(0xF00000001ul) == 5l);
    expect(findLSB(0ul) == -1l && findLSB(0x500000000ul) == 32l && findLSB(0x500000004ul) == 2l);
    expect(findMSB(0ul) == -1l && findMSB(0x500000001ul) == 34l && findMSB(-1l) == -1l);
    expect(findMSB(-0x100000001l) == 32l && findMSB(0x80000000l) == 31l);
    expect(findMSB(int8_t(-128)) == int8_t(6) && findMSB(uint8_t(128)) == int8_t(7));
    expect(bitfieldReverse(int8_t(-127)) == int8_t(-127) && bitfieldReverse(1us) == 0x8000us);
    expect(bitfieldExtract(int8_t(0x70), 4, 3) == int8_t(-1));
    expect(pack32(u8vec4(1, 2, 3, 4)) == 0x04030201u && unpack8(-2s).x == int8_t(-2));
    expect(packUint2x32(uvec2(1, 2)) == 0x200000001ul);
    expect(float16BitsToUint16(1.0hf) == 0x3C00us && 2048.0hf + 1.0hf == 2048.0hf);

    // Vulkan counts the bits of 32-bit integers only.
    wide = bitCount(wide);      // 3: OpBitCount %int
    narrow = bitCount(narrow);
}
