#version 100
__VERSION__ __FILE__ GL_ES GL_FRAGMENT_PRECISION_HIGH GL_OES_standard_derivatives
VULKAN GL_core_profile GL_FRAGMENT_SHADER GL_ARB_gpu_shader5 GL_OES_geometry_shader
#if defined OTHER && OTHER || 0x80000000 > 0
wide
#endif
