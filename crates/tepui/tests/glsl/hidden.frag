#version 100
precision mediump float;
varying vec2 uv;
vec2 cell(vec2 place) { return floor(place * 8.0); }

// From here on, these two names are not the built-in functions.
uniform float floor;
uniform float inversesqrt;

void main() {
    gl_FragColor = vec4(cell(uv) + floor, cell(uv.yx).x, inversesqrt / sqrt(uv.x));
}
