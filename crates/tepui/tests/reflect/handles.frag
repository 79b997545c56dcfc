#version 450
// Each class of handle, and inputs and outputs of each shape.
layout(binding = 0) uniform sampler2DArrayShadow shadows[3];
layout(binding = 1) uniform utexture2DMS samples;
layout(binding = 2) uniform samplerShadow comparer;
layout(binding = 3, rgba8) coherent writeonly uniform imageCube target;
layout(binding = 4) uniform itextureBuffer indices;
layout(binding = 5, input_attachment_index = 2) uniform subpassInput before;

layout(location = 0) in Surface { vec3 normal; mat2 frame; } surface;
in Placed { layout(location = 7) flat ivec2 cell; };
layout(location = 0, index = 1) out vec4 blend;

void main() { blend = gl_FragCoord; }
