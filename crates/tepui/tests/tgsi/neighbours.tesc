#version 400
// Built-ins of gl_out are read from copies.
layout(vertices = 3) out;
patch out vec4 next;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_out[gl_InvocationID].gl_PointSize = float(gl_InvocationID);
    barrier();
    next = gl_out[1].gl_Position * gl_out[2].gl_PointSize;
}
