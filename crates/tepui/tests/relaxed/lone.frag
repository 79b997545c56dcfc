#version 120
// Without the stage before it, the old varyings have fixed locations.
varying vec3 normal;
void main() { gl_FragData[2] = gl_Color * gl_TexCoord[1] * normal.z * gl_Fog.color * gl_DepthRange.far; }
