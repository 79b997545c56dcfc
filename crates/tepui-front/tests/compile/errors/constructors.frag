#version 450
struct Pair { float first; int second; };
void main()
{
    vec4(1.0, 2.0);
    vec2(1.0, 2.0, 3.0);
    mat2(mat2(1.0), 1.0);
    vec2(Pair(1.0, 2));
    Pair(1.0, 2.0);
    Pair(1.0);
    float[3](1.0, 2.0);
    float rows[][] = { { 1.0, 2.0 }, { 3.0 } };
    float scalar = { 1.0 };
}
