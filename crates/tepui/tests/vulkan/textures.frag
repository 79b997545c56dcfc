#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_texture_shadow_lod : require
#extension GL_EXT_shader_image_load_formatted : require
// target: vulkan1.0

layout(binding = 0) uniform sampler2D colours;
layout(binding = 1) uniform samplerCubeArrayShadow depths;
layout(binding = 2) uniform image2D image;
layout(location = 0) in vec4 place;
layout(location = 0) out vec4 result;

void main() {
    vec4 texel;
    int code = sparseTextureOffsetClampARB(colours, place.xy, ivec2(1), 2.0, texel, 3.0);
    // 1: Bias|ConstOffset|MinLod %float_3
    result = sparseTexelsResidentARB(code) ? texel : vec4(0.0);
    code = sparseTextureGatherARB(colours, place.xy, texel, 2);   // 1: OpImageSparseGather
    result += texel + textureLod(depths, place, 0.25, 4.0);       // 1: %float_0_25 Lod %float_4
    result += texture(depths, place, 0.5, 5.0);                   // 1: %float_0_5 Bias %float_5
    result += imageLoad(image, ivec2(code));                      // 1: StorageImageReadWithoutFormat
}
