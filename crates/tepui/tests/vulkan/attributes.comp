#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_maximal_reconvergence : require

layout(binding = 0) buffer Data { int count; float reals[]; };

void main() [[maximally_reconverges]] {      // 1: MaximallyReconvergesKHR
    [[unroll]] for (int i = 0; i < 100; i++) reals[i] = sin(reals[i + 100]);     // 100: Sin
    for (int i = 0; i < 100; i++) reals[i] = cos(reals[i + 100]);                // 1: Cos
    [[dont_unroll]] for (int i = 0; i < 2; i++) reals[i] = tan(reals[i + 2]);    // 1: Tan
    // 1: DontUnroll
    [[unroll, dependency_infinite]] for (int i = 0; i < count; i++) reals[i] = 0.0;  // 1:  Unroll

    float x = reals[0];
    [[branch]] if (x > 0.0) x = -x;          // 1: DontFlatten
    [[flatten]] if (x > 1.0) x = atan(asin(x), acos(x));  // 1: OpSelect
    reals[0] = x;
}
