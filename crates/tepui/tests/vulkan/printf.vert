#version 450
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_realtime_clock : require
// target: vulkan1.1
#define SHOW(x) debugPrintfEXT(#x, x)

void main() {
    debugPrintfEXT("\x41t \"%v2u\"", clockRealtime2x32EXT() - clockRealtime2x32EXT());
    // 1: OpString "At \"%v2u\""
    // 2: OpReadClockKHR
    SHOW(gl_VertexIndex + 1);                // 1: OpString "gl_VertexIndex + 1"
}
