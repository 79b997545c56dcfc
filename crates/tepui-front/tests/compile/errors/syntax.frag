#version 450
layout(location = 0) out vec4 result;
struct Pair { float first float second; int third; };
void main()
{
    float a = 1.0
    float b = (a + ;
    a = 2.0
    b = 3.0;
    for (int i = 0; i < 4 i++) { a += b; }
    if (a > b { a = b; } else { b = a; }
    float list[2] = { 1.0, , 2.0 };
    int class = 1, float = 2;
    result = vec4(a, b, list[0], true + 1);
