#version 450
// Lights a textured mesh.
#include "include/lighting.glsl"
#include "include/scene.glsl"

layout(constant_id = 0) const bool ALPHA_TEST = false;

layout(set = 1, binding = 0) uniform sampler2D albedo_map;
layout(set = 1, binding = 1) uniform sampler2D material_map;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 surface_uv;

layout(location = 0) out vec4 color;

void main() {
    vec4 albedo = texture(albedo_map, surface_uv);
    vec2 material = texture(material_map, surface_uv).gb;
    if (ALPHA_TEST && albedo.a < 0.5)
        discard;

    Surface surface = Surface(
        world_position, normalize(world_normal), albedo.rgb, max(material.x, 0.05), material.y);
    vec3 sum = 0.03 * albedo.rgb;
    for (int i = 0; i < min(scene.light_count, MAX_LIGHTS); i++)
        sum += shade(surface, scene.lights[i]);
    color = vec4(sum, albedo.a);
}
