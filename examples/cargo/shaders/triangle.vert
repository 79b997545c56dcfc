#version 450
// Draws a triangle from three vertices without attributes.

const vec2 CORNERS[] = {vec2(0.0, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)};

layout(location = 0) out vec3 radiance;

void main() {
    gl_Position = vec4(CORNERS[gl_VertexIndex], 0.0, 1.0);
    radiance = vec3(equal(ivec3(gl_VertexIndex), ivec3(0, 1, 2)));
}
