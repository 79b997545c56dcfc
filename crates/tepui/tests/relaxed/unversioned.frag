// A precision without a `#version` is WebGL, which has these extensions.
#extension GL_EXT_shader_framebuffer_fetch : require
#extension GL_OES_EGL_image_external : require
precision mediump float;
uniform samplerExternalOES video;
void main() { gl_FragColor = gl_LastFragData[0] * texture2D(video, gl_PointCoord); }
