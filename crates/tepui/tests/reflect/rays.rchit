#version 460
// An acceleration structure, a shader record, references that lead back, and sized types.
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar) buffer Node { Node next; f16vec3 tint; u8vec4 bones; int64_t keys[]; };
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) uniform Lists { Node first; Node others[2]; };
layout(set = 1, binding = 0) uniform sampler2D maps[];
layout(shaderRecordEXT) buffer Record { uint material; };
layout(location = 0) rayPayloadInEXT vec4 colour;

void main() {
    colour = textureLod(maps[nonuniformEXT(material)], vec2(first.next.tint), 0.0);
}
