#version 110

uniform vec2 v;
uniform int n;

void main() {
    bvec2 small = lessThan(v, vec2(0.5));
    bvec2 nan = notEqual(v, v);
    vec2 whole = sign(v) * floor(abs(v));
    vec2 chosen = vec2(small.x || nan.x ? whole.x : 1.0 / 0.0, small.y || nan.y ? whole.y : 1.0 / 0.0);
    vec2 set = v * v + chosen;
    set[n > 3 ? 3 : n] = 1.0;
    gl_FragData[0] = set.xyxy;
}
