#version 450
void main()
{
    int i = 1.5;
    vec3 v = vec3(1.0) + vec2(1.0);
    mat2x3 m = mat2x3(1.0) * mat2x3(1.0);
    float f = 5.0 % 2.0;
    bool b = v < v || !i;
    i += f;
    f = b ? v : f;
    if (i) {}
    v.xx = v.xw + v.xg;
    v[3] = v[0.5] + f[0];
    (i + 1)++;
}
