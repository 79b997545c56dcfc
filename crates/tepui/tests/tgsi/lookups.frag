#version 450
layout(binding = 2) uniform sampler2D plain[2];
uniform sampler1DShadow line;
uniform samplerCubeShadow cube;
uniform samplerCubeArrayShadow cubes;
uniform isampler2DArray layers;
uniform sampler2DMS samples;
uniform int i;
in vec4 p;
out vec4 o[8];
void main() {
    o[0] = textureProj(plain[i], p);
    o[1] = textureProjLod(plain[0], p.xyw, p.z);
    o[2] = textureGradOffset(plain[1], p.xy, p.zw, p.yx, ivec2(1, -2));
    o[3] = textureGather(plain[0], p.xy, 2);
    o[4].x = texture(line, p.xyz, 1.0);
    o[4].y = texture(cube, p, 1.0);
    o[4].z = texture(cubes, p, 0.5);
    o[5] = vec4(texelFetch(layers, ivec3(p), i));
    o[6] = texelFetch(samples, ivec2(p), i);
    o[7] = vec4(textureQueryLod(plain[0], p.xy), textureSize(line, i), textureQueryLevels(line));
}
