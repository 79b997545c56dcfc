#version 330
layout(location = 0) in vec4 position;
layout(location = 0) in vec2 flat_position;
void main() { gl_Position = position; }
