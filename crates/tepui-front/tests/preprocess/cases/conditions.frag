#version 450
#define ZERO 0
#define HAS(x) (x > 0)
#if 1 + 2 * 3 == 7 && (1 << 4 | 1) == 0x11 && -7 / 2 == -3 && ~0 == -1 && 010 == 8
arithmetic
#endif
#if defined ZERO && defined(HAS) && !defined OTHER && !HAS(ZERO) && !OTHER
defined_and_not
#endif
#if 0 && 1 / 0 || 1 || 1 % 0
short_circuit
#endif
#if 0x80000000 < 0
wraps_at_32_bits
#endif
#ifdef OTHER
  # if nonsense ( '
  # else
  # endif
  /*
#else
  */ x # else
  // \
#else
#elif ZERO
no
/* first */ # /* still */ elif 1
second
#elif 1 / 0
no
#else
no
#endif
#define call(x) x
call(1
#ifndef OTHER
    + 2
#endif
)
