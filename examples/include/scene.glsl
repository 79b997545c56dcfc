// What every stage knows of the frame.
#ifndef SCENE_GLSL
#define SCENE_GLSL

#ifndef MAX_LIGHTS
#define MAX_LIGHTS 8
#endif

struct Light {
    vec3 position;
    float range;
    vec3 color;
};

layout(set = 0, binding = 0) uniform Scene {
    mat4 view_projection;
    vec3 eye;
    int light_count;
    Light lights[MAX_LIGHTS];
} scene;

#endif
