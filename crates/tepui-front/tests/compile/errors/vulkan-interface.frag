#version 450
in vec4 unplaced;
layout(location = 0) in int smoothInteger;
layout(location = 1) in mat2 wide;
layout(location = 2, component = 1) in float overlapping;
layout(location = 3, component = 3) in vec2 overflowing;
layout(location = 0) flat out mat4 matrix;
uniform float loose;
uniform sampler2D unbound;
layout(binding = 0, std430) uniform Block { layout(offset = 4) vec4 misaligned; sampler2D handle; };
layout(binding = 1) uniform image2D shapeless;
layout(push_constant) uniform First { float a; };
layout(push_constant) uniform Second { float b; };
void main() {}
