#version 460
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(5027);
spirv_execution_mode(5027) layout(early_fragment_tests);
spirv_decorate(0) layout(std140) uniform;
layout(location = 0) out vec4 colour;
spirv_decorate(0) invariant colour;
spirv_instruction(id = 0) void declared_first();
void declared_first() {}
void defined_first() {}
spirv_instruction(id = 0) void defined_first();
spirv_instruction(id = 65536) void too_large();
spirv_instruction(set = "NonSemantic.Any", id = 65536) void of_a_set();
spirv_type(id = -1) negative;
void main() {}
