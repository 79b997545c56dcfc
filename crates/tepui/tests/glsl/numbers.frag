#version 400
uniform vec4 v;
uniform ivec3 i;
uniform uint u;
uniform double d;
out vec4 floats[3];
out ivec4 ints;
void main() {
    floats[0] = v * vec4(1.00000012, 3.402823466e+38, 1e-10, 300000.0);
    floats[1] = vec4(v.x + uintBitsToFloat(0x7F800000u), d * 0.1lf, v.y - (v.z - v.w), v.x / (v.y * v.z));
    precise float sum = v.x + v.y;
    precise float back = sum - v.x;
    float whole;
    floats[2] = vec4(back * 3.0, modf(v.z, whole), v.xy == v.zw, !(v.x < v.y));
    uint high, low;
    umulExtended(u, 0xDEADBEEFu, high, low);
    ints = ivec4(max(i.x, -2147483647 - 1) ^ i.y, (i.x & i.y) + (i.z << 2), high, u & 0xFFFF0000u);
}
