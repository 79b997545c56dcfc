#version 450
struct Light { vec2 place; bool lit; };
layout(binding = 0) uniform Defaults { Light fallback; layout(row_major) mat2x3 turn; layout(align = 64) float last; };
layout(binding = 1) buffer Scene { Light light; bool same; float many[100], more[100]; };
void main()
{
    light = fallback;
    same = light != Light(vec2(0.0), true);
    same = many == more;
}
