#version 300 es
#extension GL_EXT_shader_framebuffer_fetch : require
// Each attachment that is read becomes an input attachment of its own type.
precision mediump float;
layout(location = 0) out vec4 glow;
layout(location = 1) inout uvec2 counts[2];
void main() { glow = vec4(counts[0].xyxy); counts[1].x++; }
