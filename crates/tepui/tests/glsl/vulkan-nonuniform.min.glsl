#version 460
#extension GL_EXT_nonuniform_qualifier:enable
layout(binding=0)uniform sampler2D albedo[];layout(binding=1)uniform sampler2D normal[];layout(location=0)flat in int id;layout(location=1)in vec2 uv;layout(location=0)out vec4 colour;void main(){int a=nonuniformEXT(id);colour=texture(albedo[nonuniformEXT(a)],uv)*texture(normal[nonuniformEXT(a+1)],uv)+texture(albedo[id],uv.yx);}