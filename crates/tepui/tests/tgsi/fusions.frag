// MAD, LRP, DP3 and SLT are formed. The precise sum is left apart.
#version 400
in vec4 a, b;
uniform float t;
out vec4 fused;
precise out vec2 apart;
void main() {
    fused.x = a.x * b.y - t;
    fused.y = a.y + t * (b.z - a.y);
    fused.z = a.z * b.x + a.w * b.w + a.y * b.y;
    fused.w = float(a.w < t);
    apart = a.xy * b.xy + t;
}
