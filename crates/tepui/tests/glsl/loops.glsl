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
        if (weights[i] > sum) {
            found = i;
            break;
        }
    }
    float x = uv.x;
    while (x < 4.0) {
        x *= uv.y;
    }
    int a = count;
    int b = found;
    int trips = 0;
    while (true) {
        trips++;
        if (trips >= count) {
            int next = b;
            b = a;
            a = next;
            break;
        }
        int next = b;
        b = a;
        a = next;
    }
    int last = 0;
    for (; last < count; last += 2) {
        x += sin(x);
    }
    color = vec4(sum, x, float(a - b), float(last));
}
