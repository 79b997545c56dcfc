#version 460
#extension GL_EXT_nonuniform_qualifier : enable

layout(binding = 0) uniform sampler2D albedo[];
layout(binding = 1) uniform sampler2D normal[];
layout(location = 0) flat in int id;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    int t = nonuniformEXT(id);
    vec4 t2 = texture(albedo[nonuniformEXT(t)], uv) * texture(normal[nonuniformEXT(t + 1)], uv);
    colour = t2 + texture(albedo[id], uv.yx);
}
