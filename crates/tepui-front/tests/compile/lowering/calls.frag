#version 450
layout(binding = 0) uniform sampler2D images[2];
layout(binding = 1) uniform texture2D separate;
layout(binding = 2) uniform sampler filtering;
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 result;
vec4 fetch(sampler2D image, vec2 at, inout vec2 total, out int count)
{
    at += total;
    count = 1;
    return texture(image, at);
}
void main()
{
    int i = 0;
    float counts[2];
    result += fetch(images[1], interpolateAtCentroid(given.yx), result.wy, counts[i++]);
    result *= texture(sampler2D(separate, filtering), given.xy);
}
