#version 460
#extension GL_EXT_nonuniform_qualifier : require
// Two lookups share one qualified index, and each must keep the qualifier. The third has none.
layout(binding = 0) uniform sampler2D albedo[];
layout(binding = 1) uniform sampler2D normal[];
layout(location = 0) flat in int id;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    colour = texture(albedo[nonuniformEXT(id)], uv) * texture(normal[nonuniformEXT(id) + 1], uv);
    colour += texture(albedo[id], uv.yx);
}
