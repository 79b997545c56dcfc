#version 450
layout(push_constant) restrict readonly uniform Given { float given; };
layout(binding = 0) buffer Data { dvec3 wide; double plain; };
void twice(in out double x) { x *= -0.1; }
void main()
{
    // Only a literal without a suffix keeps all of its digits.
    wide = dvec3(0.1, 0.1f, -0.1 + 0.0);
    twice(plain);
}
