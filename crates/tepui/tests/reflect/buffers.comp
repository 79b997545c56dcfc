#version 450
// Offsets, strides and sizes in each packing, and lengths that the application specialises.
layout(local_size_x_id = 3, local_size_y = 2) in;
layout(constant_id = 1) const int COUNT = 4;
layout(constant_id = 2) const float GAIN = 0.5;
layout(constant_id = 4) const bool FAST = true;

struct Bone { mat3 turn; bool is_root; float weights[2][3]; };

layout(set = 1, binding = 0, row_major) uniform Skeleton {
    Bone bones[2];
    mat2x3 shear;
    vec4 more[COUNT + 1];
} skeletons[2];
layout(binding = 1) readonly restrict buffer Poses { Bone first; float rest[]; };
layout(push_constant) uniform Push { layout(offset = 32) dvec3 origin; } push;

void main() {}
