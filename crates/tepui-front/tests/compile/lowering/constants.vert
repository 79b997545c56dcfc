#version 450
const int taps = int(mod(-3.0, 5.0)) + 1;
const float weights[] = { 0.25, 0.5, 0.25 };
const mat3 padded = mat3(mat2(1, 2, 3, 4));
layout(location = 0) in int tap;
float start = 1.0, late = float(tap);
void main()
{
    // Both unknown indices share one table.
    gl_Position = vec4(weights[tap] + weights[tap + 1], weights[taps - 1], padded[2].z, start * late);
    gl_PointSize = float(weights == float[](0.25, 0.5, 0.25)) + float(weights.length());
}
