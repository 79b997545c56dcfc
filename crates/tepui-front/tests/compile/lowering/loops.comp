#version 450
layout(binding = 0) buffer Data { int count; };
int next(int i) { return i + 1; }
void main()
{
    // A small step is repeated at the `continue`; a call is not.
    for (int i = 0; i < count; i++) { if (i == 2) continue; count--; }
    for (int i = 0; i < count; i = next(i)) { if (i == 2) continue; count--; }
    do { if (count == 2) continue; break; count = 99; } while (count < 9);
    while (bool more = count > 0) count -= int(more);
}
