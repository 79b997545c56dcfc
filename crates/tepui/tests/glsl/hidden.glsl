#version 100
precision mediump float;

vec2 built_in_floor(vec2 argument) {
    return floor(argument);
}

varying vec2 uv;
uniform float floor;
uniform float inversesqrt;

void main() {
    vec2 t = built_in_floor(uv * 8.0) + floor;
    gl_FragColor = vec4(t, built_in_floor(uv.yx * 8.0).x, inversesqrt / sqrt(uv.x));
}
