#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 32) in;
layout(constant_id = 0) const uint SIDE = 16;
layout(binding = 0) buffer Data { int8_t bytes[]; };
layout(binding = 1) buffer Sums { float sums[]; };
shared int8_t tile[256];

void main() {
    coopmat<int8_t, gl_ScopeSubgroup, SIDE, 16, gl_MatrixUseA> a;
    coopmat<uint8_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseB> b;
    coopmat<int, gl_ScopeSubgroup, SIDE, 16, gl_MatrixUseAccumulator> sum =
        coopmat<int, gl_ScopeSubgroup, SIDE, 16, gl_MatrixUseAccumulator>(0);

    // The load reads the first store, though it names no element.
    tile[7] = int8_t(1);                     // 1: OpConstant %char 1
    coopMatLoad(a, tile, 0, 16, gl_CooperativeMatrixLayoutRowMajor);  // 2: OpCooperativeMatrixLoadKHR
    tile[7] = int8_t(2);
    for (uint k = 0; k < gl_NumWorkGroups.x; k++) {
        coopMatLoad(b, bytes, 256 * k, 16, gl_CooperativeMatrixLayoutColumnMajor);
        // 1: MatrixASignedComponentsKHR|MatrixCSignedComponentsKHR|MatrixResultSignedComponentsKHR
        sum = coopMatMulAdd(a, b, sum);
    }

    coopmat<float, gl_ScopeSubgroup, SIDE, 16, gl_MatrixUseAccumulator> scaled =
        0.5 * coopmat<float, gl_ScopeSubgroup, SIDE, 16, gl_MatrixUseAccumulator>(sum);  // 1: OpMatrixTimesScalar
    for (int i = 0; i < scaled.length(); i++) scaled[i] += 1.0;  // 1: CooperativeMatrixLengthKHR
    sums[3] = 4.0;
    coopMatStore(scaled, sums, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    sums[300] = sums[3];                     // 2: OpLoad %float
}
