#version 450
layout(location = 0) in vec4 given;
layout(location = 1) flat in int which;
layout(location = 0) out vec4 result;
float unused(float x) { return x; }
void main()
{
    // Only what is written, indexed or `precise` needs a variable.
    vec4 kept = given * 2.0;
    vec4 changed = kept;
    precise float exact = kept.x + kept[which];
    mat2 indexed = mat2(kept);
    changed.zx = indexed[which];
    changed.wzyx[which]++;
    result.wzyx = changed * exact;
}
