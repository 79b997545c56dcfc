#version 400
// Saturation, negation and tests join the instruction before. What is `precise` stays apart.
in vec4 v;
out vec4 colour;
void main() {
    precise float apart = v.x * v.y + v.z;
    colour.x = apart;
    colour.y = clamp(v.x * v.w + v.z, 0.0, 1.0);
    colour.z = v.x + v.y < 0.0 && v.z > v.w ? -(v.y * v.z) : v.x / v.w;
    colour.w = v.x + (v.y - v.x) * v.z;
}
