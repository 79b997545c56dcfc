#version 400
layout(quads, fractional_odd_spacing, cw) in;
patch in float spread;
void main() { gl_Position = gl_in[1].gl_Position * gl_TessCoord.y + spread * gl_TessLevelInner[1]; }
