#version 450
#extension GL_EXT_null_initializer : require

layout(constant_id = 0) const int COUNT = 2;
layout(binding = 0) buffer Data { int index; float result; };
shared float cells[1000] = {};               // 2: OpConstantNull

void main() {
    float local[COUNT] = {};
    mat2 small = {};
    result = cells[index] + local[index] + small[1][1];  // 1: OpFAdd
}
