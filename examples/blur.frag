#version 310 es
// One direction of a Gaussian blur, in GLSL ES. The loop unrolls, and the weights fold.
precision mediump float;

const int RADIUS = 3;
const float SIGMA = 1.5;

layout(binding = 0) uniform sampler2D image;

layout(push_constant) uniform Blur {
    highp vec2 texel_step;
};

layout(location = 0) in highp vec2 uv;
layout(location = 0) out vec4 color;

float weight(int offset) {
    return exp(-float(offset * offset) / (2.0 * SIGMA * SIGMA));
}

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        sum += weight(i) * texture(image, uv + float(i) * texel_step);
        total += weight(i);
    }
    color = sum / total;
}
