#version 450
in vec4 single;
in vec4 pair[2];
layout(triangles) in;
layout(lines) in;
layout(quads) out;
out gl_PerVertex { vec4 gl_Position; float gl_Nothing; };
layout(xfb_offset = 0, xfb_stride = 16) out vec4 first;
layout(xfb_offset = 14) out float second;
void main() { gl_PointSize = 1.0; }
