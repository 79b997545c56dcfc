#version 310 es
precision mediump float;
layout(binding = 0) uniform lowp sampler2D image;
layout(location = 0) in vec2 near;
layout(location = 1) in highp vec2 far;
layout(location = 0) out lowp vec4 result;
const highp float large = 100000.0;
void main()
{
    // A constant can raise an operation; one without any precision takes its consumer's.
    result.x = near.x * large;
    result.y = (float(near.x < near.y) + 1.0) * far.x;
    result += texture(image, far);
}
