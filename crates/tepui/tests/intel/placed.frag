#version 330
// `sin` leaves the loop, and `exp2` sinks into the branch that uses it.
in vec2 v;
uniform int count;
uniform sampler2D map;
out float colour;
void main() {
    float late = exp2(v.y);
    colour = 0.0;
    for (int i = 0; i < count; i++)
        colour = colour * colour + sin(v.x);
    if (colour > 1.0)
        colour = late * texture(map, v).x;
}
