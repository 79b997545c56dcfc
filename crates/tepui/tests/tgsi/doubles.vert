// An instruction makes one double, in `.xy` or `.zw`.
#version 410
in dvec3 p;
uniform double k;
flat out dvec3 scaled;
void main() {
    scaled = p * k;
    gl_Position = vec4(p.z < 0.25 ? float(-k) : 1.0);
}
