// A load stays after a condition that has an effect, and does not become an initialiser before it.
#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) buffer Results { float first, second; };

void main() {
    rayQueryEXT query;
    float chosen;
    if (rayQueryProceedEXT(query)) {
        chosen = sin(second);
        first = chosen;
    } else {
        chosen = second;
    }
    second = chosen * 2.0;
}
