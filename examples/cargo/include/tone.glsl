#pragma once

vec3 tone_map(vec3 radiance) {
    return radiance / (1.0 + radiance);
}
