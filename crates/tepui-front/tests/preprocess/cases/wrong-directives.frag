#version 320 es
#version 320 es
#defne A
#if UNKNOWN
#elif 1 / 0
#elif 1.0
#elif (1
#elif 1 2
#elif defined
#else extra
#else
#endif
#endif
#line x
#extension GL_NV_mesh_shader : require
#extension all : enable
#pragma shader_stage(vert)
#pragma shader_stage(vertex)
#pragma shader_stage(compute)
#error don't  /* do */ this
/* unfinished
