#version 120
#extension GL_EXT_gpu_shader4 : enable
#extension GL_AMD_texture_texture4 : enable
#extension GL_AMD_shader_trinary_minmax : enable

uniform usampler2DArray cells;
uniform samplerCubeShadow depths;
uniform sampler2D heights;
flat varying unsigned int seed;
noperspective varying vec4 place;
varying out uvec4 bits;
varying out vec4 shade;

void main() {
    ivec3 size = textureSize2DArray(cells, 0);
    unsigned int t = seed >> 2u;
    unsigned int t2 = unsigned int(size.z);
    ivec3 t3 = ivec3(gl_PrimitiveID % size.x, 0, int(t2 < t ? t2 : t));
    uvec4 texel = texture2DArrayGrad(cells, place.xyz, place.xy, place.zw);
    vec4 texel2 = shadowCube(depths, place);
    vec4 texel3 = texture4(heights, place.xy);
    shade = max(min(texel2, texel3), min(max(texel2, texel3), sign(place) * floor(abs(place))));
    bits = texelFetch2DArrayOffset(cells, t3, 0, ivec2(1, -1)) ^ texel;
}
