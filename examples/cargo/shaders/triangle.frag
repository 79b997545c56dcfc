#version 450
#include <tone.glsl>

layout(location = 0) in vec3 radiance;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(tone_map(radiance * EXPOSURE), 1.0);
}
