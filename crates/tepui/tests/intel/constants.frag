#version 330
// 0.3 is loaded once for both signs, before both arms. 2.0 and 0.5 fit eight bits, and share a load.
in vec4 v;
uniform sampler2D map;
out vec4 colour;
void main() {
    colour.xy = v.xy * 2.0 + 0.5;
    if (v.z > 0.0)
        colour.zw = texture(map, v.xy).xy * 0.3 + v.zw;
    else
        colour.zw = v.xy * -0.3 + v.wz;
}
