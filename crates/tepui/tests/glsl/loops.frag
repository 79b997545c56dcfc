#version 330
uniform int count;
uniform float weights[8];
in vec2 uv;
out vec4 color;
void main() {
    float sum = 0.0;
    for (int i = 0; i < count; i++) {
        if (weights[i] < 0.0) continue;
        sum += weights[i];
    }
    int found = -1;
    for (int i = count; i > 0; i--) {
        if (weights[i] > sum) { found = i; break; }
    }
    float x = uv.x;
    while (x < 4.0) x *= uv.y;
    int a = count, b = found, trips = 0;
    do { int t = a; a = b; b = t; trips++; } while (trips < count);
    int last;
    for (last = 0; last < count; last += 2) x += sin(x);
    color = vec4(sum, x, a - b, last);
}
