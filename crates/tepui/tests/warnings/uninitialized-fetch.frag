#version 450
#extension GL_EXT_shader_framebuffer_fetch : require
layout(location = 0) inout vec4 fetched;
layout(location = 1) out vec4 plain;

void main() {
    fetched *= 0.5;
    plain *= 0.5; // warning: uninitialized
}
