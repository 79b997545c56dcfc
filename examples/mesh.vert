#version 450
// Places a mesh in the world. With -DSKINNED, four joints bend it first.
#include "include/scene.glsl"

layout(push_constant) uniform Object {
    mat4 model;
} object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

#ifdef SKINNED
layout(location = 3) in uvec4 joints;
layout(location = 4) in vec4 weights;

layout(set = 2, binding = 0) readonly buffer Pose {
    mat4 pose[];
};
#endif

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 surface_uv;

void main() {
    mat4 model = object.model;
#ifdef SKINNED
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; i++)
        skin += weights[i] * pose[joints[i]];
    model *= skin;
#endif
    vec4 world = model * vec4(position, 1.0);
    world_position = world.xyz;
    world_normal = mat3(model) * normal;
    surface_uv = uv;
    gl_Position = scene.view_projection * world;
}
