#version 450
uniform int n;

float one_arm() {
    if (n > 0) return 1.0;
} // warning: missing-return
float both_arms() {
    if (n > 0) return 1.0; else return 2.0;
}
float endless() {
    while (true) { if (n > 0) return 1.0; }
}
float once() {
    do { return 1.0; } while (false);
}
float bounded() {
    for (int i = 0; i < n; i++) { if (i > 4) return 1.0; }
} // warning: missing-return
float with_default() {
    switch (n) { case 0: return 1.0; default: return 2.0; }
}
float some_cases() {
    switch (n) { case 0: return 1.0; case 1: return 2.0; }
} // warning: missing-return
float two_bits() {
    switch (n & 3) { case 0: case 1: return 1.0; case 2: case 3: return 2.0; }
}

void main() {
    gl_Position = vec4(one_arm(), both_arms(), endless(), once());
    gl_Position += vec4(bounded(), with_default(), some_cases(), two_bits());
}
