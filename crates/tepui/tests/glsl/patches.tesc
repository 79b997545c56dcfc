#version 400
layout(vertices = 3) out;
in vec3 normal[];
out vec3 smoothed[];
patch out float detail;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    smoothed[gl_InvocationID] = normal[gl_InvocationID];
    barrier();
    detail = smoothed[0].x;
    gl_TessLevelOuter[gl_InvocationID] = 2.0;
}
