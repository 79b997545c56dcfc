#version 130
layout(location = 0) in vec4 position;
out smooth vec4 colour;
float grid[2][2];
void main()
{
    double precise;
    uint count = 1;
    const float late = position.x.x;
    float list[2] = { 1.0, 2.0 };
    gl_Position = fma(position, position, position);
}
