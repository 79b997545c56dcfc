#version 450

layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;

float checked(float x) {
    if (x > 0.0) return x; else discard;     // 2: OpDemoteToHelperInvocation
}

void main() {
    if (place.x < 0.5) discard;
    result = texture(image, place) * checked(place.y);
    while (result.x > 0.0) {
        // Nothing else may end this loop.
        if (result.y > 0.0) discard;         // 1: OpTerminateInvocation
        result.x -= result.z;
    }
}
