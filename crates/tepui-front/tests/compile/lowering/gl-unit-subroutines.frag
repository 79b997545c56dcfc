#version 430
subroutine float Curve(float x);
subroutine uniform Curve curves[2];
float elsewhere(float x);
layout(index = 3) subroutine(Curve) float square(float x) { return x * x; }
float apply(int which) { return curves[which](elsewhere(1)); }
