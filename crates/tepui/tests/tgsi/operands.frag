// Swizzles, negation, absolute values and saturation cost no instruction.
#version 330
in vec4 a, b;
out vec4 colour;
void main() { colour = clamp(-abs(a.wzyx) * b.xxyy, 0.0, 1.0); }
