#version 130

uniform sampler2D texture;
uniform vec2 min;
in vec2 uv;
out vec4 color;

void main() {
    vec4 sample_2 = texture2D(texture, uv);
    float step_2 = sample_2.x * sample_2.y;
    float a_b = step_2 * step_2;
    vec2 uv_2 = sample_2.zw * a_b + a_b;
    float webglarea = uv_2.x * uv_2.y;
    color = vec4(uv_2 * webglarea + webglarea, uv * min);
}
