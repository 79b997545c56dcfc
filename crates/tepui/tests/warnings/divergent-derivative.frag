#version 450
uniform sampler2D image;
uniform sampler2DShadow shadow;
uniform float level;
uniform int n;
in vec2 uv;
flat in int id;
in Block { flat float steady; float moving; } block;
out vec4 colour;
const bool ENABLED = false;

vec4 look(vec2 at) {
    return texture(image, at); // warning: divergent-derivative
}
vec4 look_if(float condition) {
    if (condition > 0.0) return texture(image, uv);
    return vec4(0.0);
}
vec4 after_return() {
    if (uv.x > 0.0) return vec4(0.0);
    return texture(image, uv); // warning: divergent-derivative
}
void give(out float x) { x = uv.x; }

void branches() {
    if (uv.x > 0.5) colour += texture(image, uv); // warning: divergent-derivative
    if (gl_FragCoord.x > 0.5) colour.x += dFdx(uv.x); // warning: divergent-derivative
    if (block.moving > 0.5) colour += texture(image, uv); // warning: divergent-derivative
    colour += uv.y > 0.5 ? look(uv) : look_if(level);
    if (uv.x > 0.5) colour += textureLod(image, uv, 0.0) + texture(image, vec2(level));
    if (uv.x > 0.5) colour += texture(shadow, uv.xyy);
    if (level > 0.5 || id > 0 || gl_FrontFacing || block.steady > 0.5) colour += texture(image, uv);
    if (ENABLED && uv.x > 0.5) colour += texture(image, uv);
    if (uv.x > 0.9) discard;
    colour += after_return() + texture(image, uv);
}

void variables() {
    vec2 reused = uv;
    reused.x = level;
    if (reused.x > 0.5) colour += texture(image, uv);
    if (reused.y > 0.5) colour += texture(image, uv); // warning: divergent-derivative
    if (n > 0) reused.y = 1.0; else reused.y = level;
    if (reused.y > 0.5) colour += texture(image, uv);
    bool is_inside = false;
    if (uv.x > 0.5) is_inside = true;
    if (is_inside) colour += texture(image, uv); // warning: divergent-derivative
    float given;
    give(given);
    if (given > 0.5) colour += texture(image, uv); // warning: divergent-derivative
}

void loops() {
    for (int i = 0; i < n; i++) {
        vec4 texel = texture(image, uv * i); // warning: divergent-derivative
        if (texel.a > 0.5) break;
    }
    for (int i = 0; i < n; i++) {
        vec4 texel = texture(image, uv * i);
        if (texel.a > 0.5) continue;
        colour += texel;
    }
    for (int i = 0; i < n; i++) {
        if (uv.x > i) continue;
        colour += texture(image, uv * i); // warning: divergent-derivative
    }
    float height = 1.0;
    while (height > level) {
        height = texture(image, uv * height).r; // warning: divergent-derivative
    }
    colour += texture(image, uv);
}

void main() {
    colour = vec4(0.0);
    branches();
    variables();
    loops();
}
