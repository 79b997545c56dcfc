#version 450

float g;
float h;
uniform sampler2D t;
in vec2 uv;
out float a;
out float b;
out vec4 c;

void main() {
    float overwritten = g;
    g = 1.0;
    a = overwritten + h;
    bool test = uv.x > 0.5;
    float slope = dFdx(uv.x);
    b = test ? slope : sin(uv.x);
    vec4 texel = texture(t, uv);
    if (test) discard;
    c = texel * uv.xyxy;
    float t2 = cos(uv.x);
    float x = 0.0;
    float y = 1.0;
    while (!(x < t2)) {
        float next = y;
        y = x;
        x = next;
    }
}
