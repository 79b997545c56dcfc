// A table is a uniform, two arrays of floats share registers, and addresses take turns.
#version 330
uniform mat2 bones[8];
uniform struct Pick { int i, j; bool on; } pick;
uniform float scale[2] = float[](0.5, 2.0);
const vec2 corners[3] = vec2[](vec2(0.0, 1.0), vec2(2.0, 3.0), vec2(4.0, 5.0));
in float weight;
void main() {
    float a[2] = float[](weight, 1.0), b[3] = float[](2.0, 3.0, weight);
    a[pick.i] = b[pick.j];
    gl_Position = vec4(bones[pick.i] * corners[gl_VertexID], a[pick.j] * b[pick.i], scale[1]);
}
