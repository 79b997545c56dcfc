#version 330

uniform sampler2D image;
uniform int mode;
in vec2 uv;
out vec4 color;

void main() {
    vec4 texel = texture(image, uv);
    float slope = dFdx(uv.x);
    if (texel.w < 0.5) discard;
    if (mode == 0) {
        texel.xyz = texture(image, uv.yx).xyz;
    } else if (mode == 1) {
        texel.xy += texture(image, uv * 2.0).zw;
    } else {
        float texel_w;
        do {
            bool test = false;
            float t;
            for (int y = 0; y < mode; y++) {
                bool test2 = false;
                float t2;
                for (int x = 0; x < mode; x++) {
                    if (texelFetch(image, ivec2(x, y), 0).x > slope) {
                        t2 = float(x);
                        test2 = true;
                        break;
                    }
                }
                if (test2) {
                    test = true;
                    t = t2;
                    break;
                }
            }
            if (test) {
                texel_w = t;
                break;
            }
            texel_w = -1.0;
        } while (false);
        texel.w = texel_w;
    }
    switch (mode) {
        case 2:
            texel.x = cos(texel.y);
        case 3:
        case -4:
            texel *= 0.5;
            break;
        default:
            texel = texel.wzyx;
            break;
    }
    float edge = dFdy(uv.y);
    color = uv.x > 0.5 ? texel * edge : texel;
}
