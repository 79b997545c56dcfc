#version 400
layout(lines, invocations = 2) in;
layout(points, max_vertices = 2) out;
in vec2 uv[];
layout(stream = 1) out float side;
void main() {
    gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_Layer = gl_PrimitiveIDIn;
    gl_ClipDistance[4] = uv[1].x;
    EmitVertex();
    side = uv[0].y;
    EmitStreamVertex(1);
}
