#version 450
#include "outer.glsl"
#line 70 "renamed.frag"
	float größe;
#include "missing.glsl"
#error not reached
