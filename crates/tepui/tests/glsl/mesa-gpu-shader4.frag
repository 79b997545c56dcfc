#version 120
#extension GL_EXT_gpu_shader4 : require
#extension GL_AMD_texture_texture4 : require
#extension GL_AMD_shader_trinary_minmax : require
uniform usampler2DArray cells;
uniform samplerCubeShadow depths;
uniform sampler2D heights;
flat varying unsigned int seed;
noperspective varying vec4 place;
varying out uvec4 bits;
varying out vec4 shade;

void main() {
    ivec3 size = textureSize2DArray(cells, 0);
    unsigned int layer = min(seed >> 2u, unsigned int(size.z));
    bits = texelFetch2DArrayOffset(cells, ivec3(gl_PrimitiveID % size.x, 0, layer), 0, ivec2(1, -1));
    bits ^= texture2DArrayGrad(cells, place.xyz, place.xy, place.zw);
    shade = mid3(shadowCube(depths, place), texture4(heights, place.xy), truncate(place));
}
