#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
// target: vulkan1.1

layout(binding = 0) buffer Data { int state; };
layout(location = 0) in float alpha;
layout(location = 0) out vec4 result;

void main() {
    bool before = helperInvocationEXT();     // 2: OpIsHelperInvocationEXT

    // A helper's store has no effect, so the first is not overwritten.
    state = 11;                              // 1: OpConstant %int 11
    demote;                                  // 1: OpDemoteToHelperInvocation
    state = 12;

    result = vec4(before, helperInvocationEXT(), dFdx(alpha), 1.0);  // 1: OpDPdx
    if (alpha < 0.0) {
        terminateInvocation;                 // 1: OpTerminateInvocation
        state = 13;                          // 0: OpConstant %int 13
    }
}
