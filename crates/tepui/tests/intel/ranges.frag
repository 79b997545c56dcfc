#version 330
// The first clamp and mask change nothing. The root may be NaN, so its `max` stays.
in vec2 v;
flat in uint bits;
out vec4 colour;
void main() {
    colour.x = clamp(float(bits & 1u) * clamp(v.y, 0.0, 1.0), 0.0, 1.0);
    colour.y = float(bits >> 24 & 255u);
    colour.z = max(sqrt(v.x), 0.0);
    colour.w = float(bits >> 20 & 255u);
}
