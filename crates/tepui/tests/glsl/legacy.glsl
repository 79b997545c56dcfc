#version 110

attribute vec3 tangent;
uniform sampler2DShadow depths;
uniform mat4 from;
uniform mat4 to;
uniform int pick;
varying vec4 shade;
varying mat4 blend;

void main() {
    float table[3];
    table[0] = 0.25;
    table[1] = 0.5;
    table[2] = tangent.x;
    vec4 v = gl_Color;
    v[pick] = table[pick];
    blend = from * 0.5 + to;
    shade = shadow2DProj(depths, gl_Vertex) * v;
    gl_TexCoord[1] = gl_LightSource[0].diffuse;
    gl_Position = ftransform();
}
