#version 400
uniform double d;
out float colour;
void main() { colour = float(d * d); }
