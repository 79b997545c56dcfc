#version 450
#define N 3
#define join(a, b) a ## b
#define expanded(a, b) join(a, b)
#define three(a, b, c) a ## b ## c
#define both(a) a ## _ a
join(vec, N) expanded(vec, N) join(1, u) join(image, 2D) join(<, <=)
three(a, , c) three(, , c) three(, , ) three(a b, c, d e) both(N)
#define vec4 found
join(vec, 4)
