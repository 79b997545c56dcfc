#version 450
layout(constant_id = 0) const int width = 8;
layout(constant_id = 0) const float scale = 1.0;
layout(constant_id = 1) const int area = width * width;
shared float scaled[int(scale * 2.0)];
uvec3 early() { return gl_WorkGroupSize; }
layout(local_size_x = 4096) in;
void main()
{
    switch (1) { case width: break; }
}
