// A metallic-roughness surface under a point light.
#pragma once
#include "scene.glsl"

const float PI = 3.14159265;

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 albedo;
    float roughness;
    float metallic;
};

float distribution(float n_dot_h, float alpha) {
    float d = n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (PI * d * d);
}

float visibility(float n_dot_l, float n_dot_v, float alpha) {
    return 0.5 / max(mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha), 1e-5);
}

vec3 fresnel(vec3 head_on, float v_dot_h) {
    return head_on + (1.0 - head_on) * pow(1.0 - v_dot_h, 5.0);
}

vec3 shade(Surface surface, Light light) {
    vec3 offset = light.position - surface.position;
    float falloff = 1.0 - length(offset) / light.range;
    if (falloff <= 0.0)
        return vec3(0.0);

    vec3 l = normalize(offset);
    vec3 v = normalize(scene.eye - surface.position);
    vec3 h = normalize(l + v);
    float n_dot_l = max(dot(surface.normal, l), 0.0);
    float n_dot_v = max(dot(surface.normal, v), 0.0);
    float alpha = surface.roughness * surface.roughness;

    vec3 head_on = mix(vec3(0.04), surface.albedo, surface.metallic);
    vec3 specular = fresnel(head_on, clamp(dot(v, h), 0.0, 1.0))
        * distribution(max(dot(surface.normal, h), 0.0), alpha)
        * visibility(n_dot_l, n_dot_v, alpha);
    vec3 diffuse = surface.albedo * (1.0 - surface.metallic) / PI;
    return (diffuse + specular) * light.color * n_dot_l * falloff * falloff;
}
