// There is no CONT or SWITCH, and a lone discard is KILL_IF.
#version 330
uniform int n, mode;
uniform sampler2D image;
in vec2 uv;
out vec4 colour;
void main() {
    if (uv.x < 0.0) discard;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < n; i++) {
        if (i == mode) continue;
        switch (mode) {
        case 1: sum += textureLod(image, uv, float(i));
        case 2: sum += textureLod(image, sum.xy, 0.0); break;
        default: sum.x = 1.0;
        }
    }
    colour = sum;
}
