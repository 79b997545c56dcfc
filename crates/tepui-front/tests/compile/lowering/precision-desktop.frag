#version 450
layout(location = 0) in mediump float relaxed;
layout(location = 1) in float plain;
layout(location = 0) out vec2 result;
void main()
{
    result = vec2(relaxed * 2.0, relaxed * plain);
}
