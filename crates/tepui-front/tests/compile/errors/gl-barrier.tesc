#version 400
layout(vertices = 3) out;
out vec4 corner[];
patch in float wrongSide;
void main()
{
    corner[0] = vec4(0.0);
    if (gl_InvocationID == 0)
        barrier();
}
