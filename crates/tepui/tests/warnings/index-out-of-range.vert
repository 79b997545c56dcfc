#version 450
uniform vec4 list[4];
uniform mat3 matrix;
uniform int n;

void main() {
    vec4 sum = vec4(0.0);
    int last = 3, past = last + 1;
    sum += list[last];
    sum += list[past]; // warning: index-out-of-range
    sum.x += sum[past]; // warning: index-out-of-range
    sum.xyz += matrix[last]; // warning: index-out-of-range
    if (past < 4) sum += list[past];
    int assigned;
    assigned = -1;
    sum += list[assigned + 1];
    sum += list[assigned]; // warning: index-out-of-range
    if (n > 0) assigned = 0;
    sum += list[assigned];

    for (int i = 0; i < 4; i++) sum += list[i];
    for (int i = 0; i <= 4; i++) sum += list[i]; // warning: index-out-of-range
    for (int i = 0; i < 4; i++) sum += list[i + 1]; // warning: index-out-of-range
    for (int i = 0; i <= 4; i += 3) sum += list[i];
    for (int i = 4; i > 0; i--) sum += list[i - 1];
    for (int i = 4; i > 0; i--) sum += list[i]; // warning: index-out-of-range
    for (int i = 4; i < 4; i++) sum += list[i];
    for (int i = 0; i < 8; i++) { if (i < 4) sum += list[i]; }
    for (int i = 0; i < 8; i++) { sum += list[i]; if (i >= n) break; }
    for (int i = 0; i < 8; i++) { if (i > 3) continue; sum += list[i]; }
    gl_Position = sum;
}
