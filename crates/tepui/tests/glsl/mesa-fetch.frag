#version 300 es
#extension GL_EXT_shader_framebuffer_fetch_non_coherent : require
#extension GL_OES_EGL_image_external_essl3 : require
precision mediump float;
uniform samplerExternalOES camera;
in vec2 uv;
layout(noncoherent) inout vec4 colour;

// What is not stored keeps the framebuffer's value, so the branch must stay.
void main() {
    if (uv.x > colour.a) colour.rgb = texture(camera, uv).rgb;
}
