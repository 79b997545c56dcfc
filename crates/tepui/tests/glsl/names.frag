#version 130
uniform sampler2D texture;
uniform vec2 min;
in vec2 uv;
out vec4 color;
void main() {
    vec4 sample = texture2D(texture, uv);
    float step = sample.x * sample.y;
    float a__b = step * step;
    {
        vec2 uv = sample.zw * a__b + a__b;
        float webgl_area = uv.x * uv.y;
        color.xy = uv * webgl_area + webgl_area;
    }
    color.zw = uv * min;
}
