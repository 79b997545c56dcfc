#version 100

uniform float many[9];
uniform int n;
float table[2];

void main() {
    table[0] = 1.0;
    table[1] = 2.0;
    float copy[9];
    for (int i = 0; i < 9; i++) {
        copy[i] = many[i];
    }
    float t[2];
    t[0] = copy[n];
    t[1] = 0.0;
    float pair[2];
    pair[0] = t[0];
    pair[1] = t[1];
    float size;
    for (int once = 0; once < 1; once++) {
        if (n < 0) {
            size = 1.0;
            break;
        }
        size = table[n] + pair[n];
    }
    gl_PointSize = size;
}
