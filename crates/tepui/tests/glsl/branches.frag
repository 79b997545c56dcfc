#version 330
uniform sampler2D image;
uniform int mode;
in vec2 uv;
out vec4 color;
float search(float limit) {
    for (int y = 0; y < mode; y++)
        for (int x = 0; x < mode; x++)
            if (texelFetch(image, ivec2(x, y), 0).x > limit) return float(x);
    return -1.0;
}
void main() {
    vec4 texel = texture(image, uv);
    float slope = dFdx(uv.x);
    if (texel.w < 0.5) discard;
    if (mode == 0) texel.xyz = texture(image, uv.yx).xyz;
    else if (mode == 1) texel.xy += texture(image, uv * 2.0).zw;
    else texel.w = search(slope);
    switch (mode) {
    case 2: texel.x = cos(texel.y);
    case 3: case -4: texel *= 0.5; break;
    default: texel = texel.wzyx;
    }
    float edge = dFdy(uv.y);
    color = uv.x > 0.5 ? texel * edge : texel;
}
