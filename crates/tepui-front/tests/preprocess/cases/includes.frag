#version 450
#include "guarded.glsl"
#include <guarded.glsl>
#include "once.glsl" // again
float last = __LINE__;
