#version 330
// Each row takes three `mad`s, and `gain * fade` is one scalar for all of `light`.
in vec3 position, tint;
uniform mat4 transform;
uniform float gain, fade;
out vec3 light;
void main() {
    gl_Position = transform * vec4(position, 1.0);
    light = tint * gain * fade;
}
