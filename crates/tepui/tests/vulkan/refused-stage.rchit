#version 460
#extension GL_EXT_ray_tracing : require

hitAttributeEXT vec2 place;
layout(location = 0) callableDataInEXT float data;  // error: `callableDataInEXT` is not available
layout(location = 0) rayPayloadEXT float first;
layout(location = 0) rayPayloadEXT float second;    // error: this location is already in use
layout(location = 0) out vec4 colour;               // error: cannot have `out` variables

void main() {
    place = vec2(0.0);                       // error: but in an intersection shader
    ignoreIntersectionEXT;                   // error: only available in a ray any-hit shader
}
