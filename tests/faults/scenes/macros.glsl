#pragma once
#define JOIN(a, b) a##b
#define TWICE(x) ((x) + (x))
#define ROUNDS 3
#if defined(MOTE) && ROUNDS > __LINE__ - 9
#undef ROUNDS
#define ROUNDS 2
#elif 1
#endif
#line 20
