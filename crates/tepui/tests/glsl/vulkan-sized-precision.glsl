#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : enable

layout(location = 0) in mediump vec4 v;
layout(location = 0) out vec4 colour;

void main() {
    f16vec4 small = f16vec4(v);
    double large = double(v.x);
    colour = vec4(small * small + small) * float(large * large + large);
}
