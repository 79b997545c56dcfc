#version 330
// Before GLSL 4.20 this does not go on: \
shown
#extension GL_ARB_shading_language_420pack : enable
// Now it does: \
hidden
