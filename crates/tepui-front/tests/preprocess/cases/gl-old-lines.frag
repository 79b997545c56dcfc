/* Without #version this is GLSL 1.10, where #line numbers its own line. */
#line 20
__LINE__ __VERSION__ // goes on \
hidden
