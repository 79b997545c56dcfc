#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_shader_subgroup_clustered : require

layout(buffer_reference, buffer_reference_align = 12) buffer Node { int key; };  // error: power of two
layout(buffer_reference) buffer Later;
layout(binding = 0) buffer Data { float16_t real; Node node; Later later; uint word; };
layout(binding = 1) uniform sampler2D images[];
layout(binding = 2, scalar) uniform Packed { vec3 v; };  // error: `scalar` needs GL_EXT_scalar_block_layout

void main() {
    real = real * real;                      // error: computing with `float16_t` needs
    int64_t wide;                            // error: `int64_t` needs
    bool same = node == node;                // error: `==` cannot be applied to `Node`
    node = node + 1;                         // error: arithmetic on a reference needs
    later.key = 1;                           // error: `Later` has no members yet
    textureSize(images[word], 0);            // error: its index must be a constant
    subgroupClusteredAdd(word, 3);           // error: needs a power of two
    atomicLoad(word, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);  // error: a load cannot release
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> a;
    coopMatMulAdd(a, a, a);                  // error: these must be an M×K matrix A
}
