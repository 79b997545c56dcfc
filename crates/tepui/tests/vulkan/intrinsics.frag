#version 450
#extension GL_EXT_spirv_intrinsics : require
// target: vulkan1.2

#define GL_OWN_stencil 1
spirv_execution_mode(extensions = ["SPV_EXT_shader_stencil_export"], capabilities = [5013], 5027);
// 1: StencilRefReplacingEXT
spirv_decorate(11, 5014) out int gl_OwnStencil;  // 1: BuiltIn FragStencilRefEXT

spirv_instruction(extensions = ["SPV_KHR_shader_clock"], capabilities = [5055], id = 5056)
uvec2 clock(uint scope);
spirv_instruction(set = "GLSL.std.450", id = 35)
float split(float x, spirv_by_reference float whole);
spirv_instruction(id = 81)
float component(vec4 vector, spirv_literal int index);
spirv_instruction(id = 61)
float load(spirv_by_reference float variable);

#define Byte spirv_type(capabilities = [39], id = 21, 8, 0)
spirv_instruction(id = 113) Byte narrow(uint x);
spirv_instruction(id = 113) uint widen(Byte x);

layout(location = 0) in vec4 colour;
layout(location = 0) spirv_decorate(0) out vec4 result;  // 1: OpDecorate %result RelaxedPrecision

void main() {
    // Nothing is known of an instruction, so twins both stay.
    uvec2 time = clock(3) - clock(3);        // 2: OpReadClockKHR
    float whole = 7.0;
    float fraction = split(component(colour, 2), whole);  // 1: Modf
    float kept = 9.0;                        // 1: OpStore %kept %float_9
    result = vec4(whole, fraction, load(kept), time.x);   // 1: OpLoad %float %whole
    Byte low = narrow(time.y);               // 1: OpTypeInt 8 0
    gl_OwnStencil = int(widen(low));
}
