#version 450
in Corner { vec4 colour; } corners[];
layout(triangles) in;
layout(points, max_vertices = 1, stream = 1, xfb_buffer = 2) out;
layout(location = 3, xfb_offset = 8) out Vertex { float first; dvec2 second; flat int third; };
out gl_PerVertex { invariant vec4 gl_Position; float gl_ClipDistance[]; };
layout(binding = 1, offset = 8) uniform atomic_uint;
layout(binding = 1) uniform atomic_uint counts[2], total;
layout(row_major) uniform;
uniform View { mat2 turn; layout(column_major) mat2 back; };
void main()
{
    gl_ClipDistance[1] = corners[2].colour.x + gl_in[0].gl_ClipDistance[3];
    third = corners.length();
}
