#version 440
// The side-car tells which slot transform feedback is to capture.
in vec4 position;
out float shade;
layout(xfb_buffer = 1, xfb_offset = 16) out vec2 captured;
void main() {
    gl_Position = position;
    shade = position.z;
    captured = position.xy;
}
