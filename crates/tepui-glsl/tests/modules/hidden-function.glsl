#version 450

float built_in_floor(float argument) {
    return floor(argument);
}

uniform float floor;
out float o;

void main() {
    o = built_in_floor(floor);
}
