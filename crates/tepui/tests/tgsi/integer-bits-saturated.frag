#version 330
// `_SAT` goes on a MOV, since it means nothing on an instruction that gives an integer.
in float x;
out vec2 colour;
void main() { colour = vec2(clamp(intBitsToFloat(int(x)), 0.0, 1.0), clamp(x * x, 0.0, 1.0)); }
