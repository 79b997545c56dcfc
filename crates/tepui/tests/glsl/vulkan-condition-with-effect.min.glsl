#version 460
#extension GL_EXT_ray_query:enable
layout(binding=0)buffer Results{float first,second;};rayQueryEXT a;void main(){float b;if(rayQueryProceedEXT(a)){b=sin(second);first=b;}else b=second;second=b*2.;}