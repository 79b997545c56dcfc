// flags: gen7.5
#version 330
// Four uses of 3.3 are promoted, so that they can issue together. Three of 0.7 are not.
uniform sampler2D map;
in vec2 uv;
out vec4 colour;
void main() {
    vec4 t = sin(texture(map, uv) * vec4(3.3, -3.3, 3.3, 3.3));
    colour = t * vec4(0.7, 0.7, 0.7, 1.0);
}
