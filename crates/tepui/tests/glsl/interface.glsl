#version 450

layout(triangles, invocations = 2) in;
layout(points, max_vertices = 3) out;

struct Light {
    vec3 position;
    float range[2];
};

out gl_PerVertex {
    invariant vec4 gl_Position;
    float gl_ClipDistance[2];
};

layout(std140, binding = 1) uniform Scene {
    layout(row_major) mat4 view;
    layout(offset = 128) mat3 turn;
    Light lights[2];
} scene;

layout(std430, binding = 2) readonly buffer Items {
    vec4 items[];
};

layout(binding = 0, offset = 8) uniform atomic_uint emitted;
layout(binding = 3, r32ui) coherent uniform uimage2D marks;
uniform float unused = 2.0;

in gl_PerVertex {
    vec4 gl_Position;
} gl_in[];

in Vertex {
    flat int id;
    centroid in vec2 uv;
} vertices[];

layout(location = 2, component = 1, xfb_buffer = 1, xfb_offset = 4, stream = 1) out float captured;

void main() {
    gl_Position = scene.view * gl_in[gl_InvocationID].gl_Position;
    gl_ClipDistance[1] = items[items.length() - 1].x;
    EmitStreamVertex(0);
    captured = vertices[0].uv.x + float(atomicCounterIncrement(emitted));
    imageAtomicAdd(marks, ivec2(vertices[1].id), 1u);
    EmitStreamVertex(1);
}
