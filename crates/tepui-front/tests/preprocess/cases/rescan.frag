#version 450
// A macro's name stands for itself in its own expansion, and goes on doing so.
#define self self + 1
#define ping pong
#define pong ping
#define id(x) x
self, ping, id(self), id(id)(1), id(id(2))
// A call may take its arguments from beyond the expansion that names it.
#define twice(x) x * next
#define next(x) twice(x)
twice(2)(3)
#define open id(
open 4)
// Without parentheses it is no call.
id + id /* between */
    (5)
#define pair(a, b) [a|b]
pair((1, 2), ) pair(, id(6))
#define none() 7
#define spaced (x) x
none() none spaced
// Tokens that meet stay apart.
#define minus -
-minus id(1)id(.5) id(+)id(=)
