// flags: simd16
#version 330
in vec2 uv;
uniform sampler2D mask, map;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 glow;
void main() {
    if (texture(mask, uv).x < 0.5)
        discard;
    colour = textureOffset(map, uv, ivec2(1, -1));
    glow = vec4(dFdx(uv), gl_FragCoord.xy);
}
