#version 120
#extension GL_EXT_gpu_shader4:enable
#extension GL_AMD_texture_texture4:enable
#extension GL_AMD_shader_trinary_minmax:enable
uniform usampler2DArray cells;uniform samplerCubeShadow depths;uniform sampler2D heights;flat varying unsigned int seed;noperspective varying vec4 place;varying out uvec4 bits;varying out vec4 shade;void main(){ivec3 a=textureSize2DArray(cells,0);unsigned int b=seed>>2u,c=unsigned int(a.z);vec4 d=place,e=shadowCube(depths,d),f=texture4(heights,d.xy);shade=max(min(e,f),min(max(e,f),sign(d)*floor(abs(d))));bits=texelFetch2DArrayOffset(cells,ivec3(gl_PrimitiveID%a.x,0,int(c<b?c:b)),0,ivec2(1,-1))^texture2DArrayGrad(cells,d.xyz,d.xy,d.zw);}