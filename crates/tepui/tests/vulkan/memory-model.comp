#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_ARB_gpu_shader_int64 : require

// 1: OpMemoryModel Logical Vulkan
// 0: Coherent
layout(binding = 0) buffer Data {
    uint flag;
    devicecoherent uint message;
    uint plain;
    float real;
    uint64_t wide;
};
layout(binding = 1, r32ui) workgroupcoherent uniform uimage2D image;

void main() {
    // Neither load is merged, and the plain one is read again after the acquire.
    uint sum = message + message + plain;    // 2: MakePointerVisible|NonPrivatePointer %uint_1
    sum += atomicLoad(flag, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);  // 1: %uint_1 %uint_66
    sum += plain;                            // 4: OpLoad %uint
    imageStore(image, ivec2(0), uvec4(sum)); // 1: MakeTexelAvailable|NonPrivateTexel %uint_2
    atomicStore(flag, sum, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease);  // 1: OpAtomicStore
    atomicMax(real, 1.0);                    // 1: OpAtomicFMaxEXT
    atomicAdd(wide, 1ul);                    // 1: OpCapability Int64Atomics
}
