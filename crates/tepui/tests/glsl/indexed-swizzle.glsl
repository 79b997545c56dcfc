#version 330

uniform Settings {
    vec4 weights;
};

flat in int chosen;
out float weight;

void main() {
    vec2 last = weights.wz;
    weight = last[chosen];
}
