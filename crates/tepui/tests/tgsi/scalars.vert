// Scalar work is gathered, vectors are built by write masks, and immediates share a line.
#version 330
in vec4 p;
uniform vec4 k;
uniform sampler2D heights;
void main() {
    float x = floor(p.x * 2.0 + k.y);
    float y = floor(p.z * 3.0 + k.x);
    gl_Position = vec4(x, texture(heights, vec2(y, fract(p.w))).y, y, 1.0);
}
