#version 450
#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
// target: vulkan1.1

layout(binding = 0) buffer Data { int weights; uint activations; int sum; i8vec4 bytes; uvec2 pair; };

void main() {
    // SPIR-V wants the signed operand first, and the twin is the same product.
    int mixed = dotPacked4x8EXT(activations, weights) + dotPacked4x8EXT(activations, weights);  // 1: OpSUDot %int
    mixed = dotPacked4x8AccSatEXT(weights, weights, mixed);  // 2: PackedVectorFormat4x8Bit
    mixed += dotEXT(bytes, bytes);                           // 1: OpSDot %int
    sum = mixed + int(dotAccSatEXT(pair, pair, 1u));         // 1: OpUDotAccSat %uint
}
