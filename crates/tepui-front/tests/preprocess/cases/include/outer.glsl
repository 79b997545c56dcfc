#include "broken.glsl"
