#version 430
// Four scalars are read by one message and written by one.
layout(local_size_x = 32) in;
struct Item { float a, b; int c; uint d; };
layout(std430) buffer Items { Item items[]; };
shared uint total;
void main() {
    uint i = gl_GlobalInvocationID.x;
    items[i] = items[i + 64u];
    atomicAdd(total, i);
    barrier();
    items[i].d = total;
}
