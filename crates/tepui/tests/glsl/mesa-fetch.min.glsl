#version 300 es
#extension GL_EXT_shader_framebuffer_fetch_non_coherent:enable
#extension GL_OES_EGL_image_external_essl3:enable
precision mediump float;uniform lowp samplerExternalOES camera;in vec2 uv;layout(noncoherent)inout vec4 colour;void main(){if(colour.w<uv.x)colour.xyz=texture(camera,uv).xyz;}