#version 400

uniform vec4 v;
uniform ivec3 i;
uniform uint u;
uniform double d;
out vec4 floats[3];
out ivec4 ints;

void main() {
    floats[0] = v * vec4(1.0000001, 3.402823466e38, 1e-10, 300000.0);
    floats[1] = vec4(v.x + uintBitsToFloat(0x7F800000u), float(d * 0.1lf), v.y - (v.z - v.w), v.x / (v.y * v.z));
    precise float back = v.x + v.y - v.x;
    float t = float(v.xy == v.zw);
    float whole;
    floats[2] = vec4(back * 3.0, modf(v.z, whole), t, float(!(v.x < v.y)));
    uint high;
    uint low;
    umulExtended(u, 0xDEADBEEFu, high, low);
    int t2 = (i.x & i.y) + (i.z << 2);
    int t3 = int(high);
    ints = ivec4(max(i.x, -2147483647 - 1) ^ i.y, t2, t3, int(u & 0xFFFF0000u));
}
