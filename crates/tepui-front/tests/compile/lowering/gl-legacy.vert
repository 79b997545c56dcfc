#version 120
attribute vec2 corner;
varying vec4 unused;
uniform vec2 offsets[];
uniform float scale = 2.0;
invariant gl_Position;
void main()
{
    gl_TexCoord[2].st = corner * scale + offsets[3];
    gl_Position = ftransform();
}
