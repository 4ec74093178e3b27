// Macros and conditionals.
#define TWO 2
#define SQUARE(x) ((x) * (x))
#define SUM(a, b) a + b
#define NOTHING
#define NONE() 9
#define JOIN(a, b) a##b
#define LATE SQUARE
#define APPLY(f, x) f(x)
#define SPACED (1 + 2)
#define LONG 1 + \
             4
#define TWO 2
#
#pragma optimize(on)

int itself = 5;
#define itself (itself + 1)

#if TWO * 3 == 6 && defined(SQUARE) && !defined MISSING && (1 << 4 | 1) == 17 && -7 / 2 < ~0
#  define FIRST 1
#elif 1
#  define FIRST 2
#else
#  error not this one
#endif

#ifdef MISSING
#  if 1 / 0
#    bogus
#  endif
#  define SECOND 1
#elif SQUARE(TWO) >= 5
#  define SECOND 2
#else
#  define SECOND 3
#endif

#define GONE
#undef GONE
#ifndef GONE
const int third = 7 % 4;
#endif

void test() {
    int xy = 12;
    show(SQUARE(TWO + 1));               // is 9
    show(SUM(1, 2) * 3);                 // is 7
    show(SQUARE(SQUARE(n)));             // is 0 | 1 | 16 | 81
    show(SUM(max(n, 2), NOTHING NONE())); // is 11 | 11 | 11 | 12
    show(JOIN(x, y) + JOIN(3, 4));       // is 46
    show(JOIN(, 5) + JOIN(6, ));         // is 11
    show(LATE(3) + APPLY(SQUARE, 2));    // is 13
    show(SPACED * LONG);                 // is 7
    show(itself);                        // is 6
    show(ivec3(FIRST, SECOND, third));   // is 1 3 3
    show(__LINE__);                      // is 57
    int SQUARE = SUM(1,
                     2);
    show(SQUARE);                        // is 3
}
