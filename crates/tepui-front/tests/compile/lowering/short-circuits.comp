#version 450
layout(binding = 0) buffer Data { int count; int items[]; };
void main()
{
    // What is cheap and safe is evaluated without a branch.
    bool plain = count > 0 && count < 9;
    bool guarded = count < items.length() && items[count] > 0;
    count = plain ? 1 : -count;
    count = guarded || count++ > 0 ? 8 / count : 0;
}
