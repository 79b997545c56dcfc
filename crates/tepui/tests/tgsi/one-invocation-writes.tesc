#version 400
// Only one invocation writes `first`, although all compute a value for it.
layout(vertices = 3) out;
patch out vec4 first;
void main() {
    vec4 doubled = gl_in[gl_InvocationID].gl_Position * 2.0;
    if (gl_InvocationID == 0)
        first = doubled;
}
