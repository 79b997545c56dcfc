#version 440
layout(location = 0) in vec4 position;
layout(location = 0, component = 2) in vec2 flat_position;
void main() { gl_Position = position; }
