#version 330
uniform Settings{vec4 weights;};flat in int chosen;out float weight;void main(){vec2 a=weights.wz;weight=a[chosen];}