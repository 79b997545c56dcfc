#version 450
layout(local_size_x_id = 0, local_size_x = 8, local_size_y = 2) in;
layout(constant_id = 1) const int radius = 2;
layout(constant_id = 2) const float gain = 0.5;
const ivec2 extent = ivec2(radius, 3) * 2;
// A driver cannot multiply floats while it specialises.
const float doubled = gain * 2.0;
shared float tile[extent.yx.y + int(gl_WorkGroupSize.x)];
void main()
{
    tile[tile.length() - 1] = radius > 1 ? gain : doubled;
}
