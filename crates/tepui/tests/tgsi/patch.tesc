#version 400
layout(vertices = 3) out;
in vec3 normal[];
out vec3 bent[];
patch out float spread;
void main() {
    bent[gl_InvocationID] = -normal[gl_InvocationID];
    barrier();
    spread = bent[2].y;
    gl_TessLevelOuter[1] = 4.0;
}
