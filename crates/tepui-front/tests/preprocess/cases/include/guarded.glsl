#ifndef GUARDED
#define GUARDED
#include "once.glsl"
float guarded = __LINE__;
#endif
