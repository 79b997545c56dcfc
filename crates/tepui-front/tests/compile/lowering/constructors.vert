#version 450
layout(location = 0) in vec3 v;
layout(location = 1) in ivec3 i;
layout(location = 0) out mat2 packed_across;
layout(location = 2) out mat3x2 diagonal;
layout(location = 5) out mat3 grown;
void main()
{
    packed_across = mat2(v, i);
    diagonal = mat3x2(i.x);
    grown = mat3(diagonal);
    gl_Position = vec4(-packed_across * 2.0);
}
