#version 120
uniform int which;
float open[];
void early() { open[4] = open[which]; }
float open[3];
void main()
{
    float local[];
    gl_TexCoord[99] = vec4(local.length());
    local = local;
}
