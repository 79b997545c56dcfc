#version 330
uniform Settings { vec4 weights; };
flat in int chosen;
out float weight;

// The swizzle keeps its variable, since Mesa would ignore it in `weights.wz[chosen]`.
void main() {
    vec2 last = weights.wz;
    weight = last[chosen];
}
