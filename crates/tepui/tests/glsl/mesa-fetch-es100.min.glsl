#version 100
#extension GL_EXT_shader_framebuffer_fetch:enable
#extension GL_OES_EGL_image_external:enable
precision mediump float;uniform lowp samplerExternalOES camera;varying vec2 uv;highp vec4 gl_LastFragData[gl_MaxDrawBuffers];void main(){gl_FragColor=gl_LastFragData[0]*texture2D(camera,uv);}