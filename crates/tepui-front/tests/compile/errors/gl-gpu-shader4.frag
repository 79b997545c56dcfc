#version 120
#extension GL_EXT_gpu_shader4 : require
uniform isampler2D cells;
flat varying unsigned int right;
varying int interpolated;
uniform unsigned bare;

void main() {
    ivec4 cell = texture2DOffset(cells, vec2(0.5), ivec2(right));
    uint modern = 1u;
}
