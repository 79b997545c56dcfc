#version 450
layout(binding = 0) uniform sampler2D image;
void scale(float by, double to) {}
void scale(double by, float to) {}
void split(out int whole) {}
void main()
{
    scale(1.0, 1.0);
    scale(vec2(1.0));
    split(3);
    bool flag;
    split(flag);
    cross(vec2(0.0), vec2(1.0));
    textureOffset(image, vec2(0.0), ivec2(gl_FragCoord));
    textureOffset(image, vec2(0.0), ivec2(0, 8));
    flag(1);
}
