#version 460
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(5027) layout(early_fragment_tests) in;
void main() {}
