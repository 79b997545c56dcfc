#version 450
int a;
#pragma shader_stage(vertex)
