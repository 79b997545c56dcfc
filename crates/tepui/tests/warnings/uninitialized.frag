#version 450
uniform int n;
uniform bool b;
out vec4 colour;
float never, later;
struct Pair { float a, b; };

void give(out float x) { x = 1.0; }
void fill(inout vec2 v) { v = vec2(1.0); }
void set_later() { later = 1.0; }
float early(out float x) {
    float y = x; // warning: uninitialized
    x = 1.0;
    return y + later;
}

void straight() {
    float plain, given, whole;
    colour.x += plain; // warning: uninitialized
    colour.y += plain;
    give(given);
    vec2 filled;
    fill(filled);
    modf(given, whole);
    vec4 part;
    part.xy = filled;
    colour.xy += part.yz + whole;
    colour += part;
    colour.w += part.w; // warning: uninitialized
    Pair pair;
    pair.a = 1.0;
    colour.x += pair.a;
    colour.x += pair.b; // warning: uninitialized
    float list[4];
    list[n] = 1.0;
    colour.x += list[2];
    colour.x += never; // warning: uninitialized
}

void branches() {
    float maybe, other, gone, dead, fallen;
    if (b) maybe = 1.0;
    colour.x += maybe;
    if (b) other = 1.0;
    else colour.x += other; // warning: uninitialized
    if (b) { gone = 1.0; return; }
    colour.x += gone; // warning: uninitialized
    if (false && b) colour.x += dead;
    switch (n) {
    case 0: fallen = 1.0;
    case 1: colour.x += fallen;
    }
}

void loops() {
    float sum, some, previous, first, skipped, inner;
    for (int i = 0; i < n; i++) {
        sum += 1.0; // warning: uninitialized
        colour.x += first; // warning: uninitialized
        first = 1.0;
        if (b) some += 1.0; // warning: uninitialized
        if (i > 0) colour.x += previous;
        previous = float(i);
        for (int j = 0; j < i; j++) colour.x += inner;
        inner = 1.0;
        float fresh;
        if (i > 0) colour.x += fresh; // warning: uninitialized
        fresh = 1.0;
        if (i == 0) { skipped = 0.0; continue; }
        colour.x += skipped;
    }
    float after;
    for (int i = 0; i < n; after = float(i++)) {
        if (i == 0) continue;
        colour.x += after;
    }
}

void main() {
    colour *= 2.0; // warning: uninitialized
    set_later();
    colour.x = later;
    colour.y = early(colour.z);
    straight();
    branches();
    loops();
}
