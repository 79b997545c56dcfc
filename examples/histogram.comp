#version 450
// Counts an image's pixels by brightness: first in each workgroup, then in the buffer.

const uint BINS = 256u;

layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0, rgba16f) uniform readonly image2D frame;

layout(binding = 1) buffer Histogram {
    uint counts[BINS];
};

shared uint group_counts[BINS];

uint bin_of(vec3 color) {
    float stops = log2(max(dot(color, vec3(0.2126, 0.7152, 0.0722)), 1e-4));
    return uint(clamp((stops + 10.0) / 20.0, 0.0, 1.0) * float(BINS - 1u));
}

void main() {
    uint own = gl_LocalInvocationIndex;
    group_counts[own] = 0u;
    barrier();

    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(frame))))
        atomicAdd(group_counts[bin_of(imageLoad(frame, pixel).rgb)], 1u);
    barrier();

    if (group_counts[own] != 0u)
        atomicAdd(counts[own], group_counts[own]);
}
