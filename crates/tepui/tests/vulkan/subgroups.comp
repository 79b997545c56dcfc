#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_vote : require
// target: vulkan1.1

layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { int numbers[]; };
shared int cell;

void main() {
    int own = numbers[gl_LocalInvocationIndex];

    // Fewer lanes take part in the second sum, which neither merges nor leaves its branch.
    int sum = subgroupAdd(own);               // 2: OpGroupNonUniformIAdd %int %uint_3 Reduce
    if (own > 0) sum += subgroupAdd(own);     // 0: OpSelect
    subgroupMax(own);                         // 0: OpGroupNonUniformSMax

    // The lanes that continue meet the others again before the one vote.
    do {
        if (--own == 3) continue;
        sum += subgroupClusteredXor(own, 4);  // 1: OpGroupNonUniformBitwiseXor %int %uint_3 ClusteredReduce
    } while (subgroupAny(own > 0));           // 1: OpGroupNonUniformAny

    // Another lane may have written it.
    cell = sum;
    subgroupBarrier();
    sum += cell;                              // 1: OpLoad %int %cell

    sum += subgroupExclusiveMin(sum);         // 1: OpGroupNonUniformSMin %int %uint_3 ExclusiveScan
    numbers[0] = subgroupQuadSwapDiagonal(sum) + int(gl_SubgroupLtMask.x);
}
