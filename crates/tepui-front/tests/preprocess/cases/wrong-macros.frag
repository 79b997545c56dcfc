#version 450
#define A 1 + 1
#define A 1  /* same */ +  1
#define A 1+1
#define GL_MINE
#undef __LINE__
#define 3
#define F(a, a)
#define F(a b)
#define F(a) a ##
#define G(a, b) a ## b
G(1) G(+, -)
G(1,
