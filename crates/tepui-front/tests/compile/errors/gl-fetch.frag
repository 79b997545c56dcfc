#version 300 es
#extension GL_EXT_shader_framebuffer_fetch_non_coherent : require
#extension GL_OES_EGL_image_external : require
precision mediump float;
layout(location = 0, noncoherent) inout vec4 right;
layout(location = 1) inout vec4 coherent_one;
layout(location = 2, noncoherent) out vec4 written;
inout highp float gl_FragDepth;
uniform samplerExternalOES camera;

void main() {
    written = gl_LastFragData[0];
    written += texture(camera, right.xy);
}
