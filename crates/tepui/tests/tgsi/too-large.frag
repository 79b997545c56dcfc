#version 330
uniform int i;
out vec4 colour;
void main() {
    vec4 many[40000];
    many[i] = vec4(1.0);
    colour = many[i + 1];
}
