#version 310 es
#define all nothing
#pragma shader_stage(vertex)
#extension GL_EXT_geometry_shader : require
#extension GL_EXT_geometry_shadr : enable
#extension all : warn
#pragma STDGL invariant(all)
#pragma unknown "text" @
#pragma optimize(maybe)
#
