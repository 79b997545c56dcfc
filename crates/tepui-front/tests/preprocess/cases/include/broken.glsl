#define INNER(x) x + $
#define OUTER(x) (INNER(x))
float a = OUTER(1);
#if 1
