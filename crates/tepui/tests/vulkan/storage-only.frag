#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
// target: vulkan1.1

// Folding and flattening must not make a device need arithmetic on these types.
// 0: OpCapability Float16
// 0: OpCapability Int16
// 0: OpCapability Int8
// 1: OpCapability StorageBuffer16BitAccess
// 1: OpCapability StorageBuffer8BitAccess
layout(binding = 0) buffer Data { f16vec4 reals, result; int16_t word; uint8_t bytes[]; };
layout(location = 0) in vec4 colour;


void main() {
    result = f16vec4(colour.x > 0.5 ? vec4(reals) : vec4(1.0));
    if (colour.y > 0.5) result = f16vec4(vec4(2.0));
    reals.y = float16_t(float(reals.x) + 1.0);
    word = int16_t(7);
    bytes[1] = uint8_t(uint(bytes[0]) + 300u);
}
