#version 460 core
__VERSION__ __LINE__ __FILE__ VULKAN GL_core_profile GL_FRAGMENT_SHADER GL_ARB_gpu_shader5
GL_ES GL_SPIRV GL_VERTEX_SHADER GL_EXT_gpu_shader5 GL_NV_ray_tracing GL_ARB_shader_subroutine
#define HERE __LINE__
HERE
#line 40 "other.frag"
HERE __FILE__
#line (20 + 30) 2
HERE __FILE__
