#error too old // error: #error too old

#frobnicate // error: GLSL has no #frobnicate

#if 1 // error: has no #endif

#endif // error: has no #if

#if 0
#else
#elif 1 // error: after the #else
#endif

#if 1 + // error: expected an integer
#endif

#if 1.5 // error: expected an integer
#endif

#if (1 // error: expected ")"
#endif

#if 1 / 0 // error: divides by 0
#endif

#if defined( // error: expected defined NAME
#endif

#ifdef // error: expected one name
#endif

#define A 1
#define A 2 // error: already defined

#define F(a, a) a // error: different names

#define F(a, b) a
float x = F(1); // error: takes 2 arguments, not 1

#define F(a) a
float x = F(1; // error: never end

#define JOIN(a, b) a##b
float x = JOIN(1, +) 2; // error: not one token

#define JOIN(a, b) a##b
float x = JOIN("", ""); // error: cannot join a string

#define JOIN(a, b) a##b
float x = JOIN(1, "2"); // error: cannot join a string

#define BAD (1.0 + true)
float y = 1.0;
float x = BAD; // error: does not apply to float and bool

#include "kernel.glsl" // error: includes itself

#include "missing.glsl" // error: missing.glsl

#include kernel // error: expected #include

float x = 1.0 @ 2.0; // error: no use for the character @

/* open // error: never ends
