#version 400
// A `mad` by 0, 1 or -1, and an `lrp` by 0 or 1 or between equal ends, need no constant.
in vec4 v, w;
out vec4 colour;
void main() {
    vec4 a = fma(v, vec4(0, 1, -1, 1), w);
    colour = mix(a, vec4(v.xy, a.z, v.w), vec4(0, 1, w.x, w.y));
}
