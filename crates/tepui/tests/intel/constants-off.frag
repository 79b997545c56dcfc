// flags: combine-constants
#version 330
// With the pass off, each use loads its own constant.
in vec2 v;
out vec2 colour;
void main() { colour = v * 0.3 + v.yx; }
