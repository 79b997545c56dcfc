#version 450
layout(local_size_x = 1) in;
layout(binding = 0) uniform Settings { int count; };
layout(binding = 1) buffer Data { readonly int source; writeonly int target; int rest[]; };
layout(binding = 2, r32i) readonly uniform iimage2D image;
const int fixedCount = 2;
void keep(iimage2D lost, const int limit) { limit = 0; }
void main()
{
    count = 1;
    source = target;
    fixedCount++;
    gl_WorkGroupID.x = 0u;
    rest = rest;
    int local;
    atomicAdd(local, 1);
    imageStore(image, ivec2(0), ivec4(0));
    keep(image, 1);
}
