#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// target: vulkan1.1

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 32) buffer Node {
    int key;
    float weight;
    Node next;
    vec4 colour;
    uint count;
};
layout(push_constant) uniform Roots { Node first; uvec2 second; };
layout(binding = 0) restrict buffer Data { uint total; float results[]; };

#define SIZE(T) uint64_t(T(0ul) + 1)
float proof[SIZE(Node) == 64ul ? 1 : -1];

void main() {
    Node other = Node(second);

    // The two may be one node, and so the weight is loaded again. Another member cannot be it.
    first.weight = 1.0;                      // 3: Aligned 4
    other.weight = 2.0;
    first.key = 3;                           // 1: %int_3 Aligned 32
    results[0] = first.weight + first.key;   // 1: OpLoad %float
    // 0: OpConvertSToF

    // The loop may reach the buffer through any of its nodes.
    total = 5u;
    for (Node node = first; uint64_t(node) != 0ul; node = node.next) {  // 1: Aligned 8
        node.colour = vec4(0.0);             // 1: Aligned 16
    }
    atomicAdd(first[2].count, total);        // 1: OpLoad %uint
}
