// Lets C compile the files of collide/parts/, which are written once for three compilers: C's, a
// GPU driver's, and mote's own, which fuses them into a pass.
//
// Those files keep to what C and GLSL have in common. Vectors are combined by functions, and never
// by operators; nothing is passed by reference; and a struct is filled field by field.
// collide/parts/dialect.glsl defines the same names for GLSL.
#pragma once

#include "base/common.h"
#include "mote/math/mat3.h"

#include <math.h>

#define SHARED FORCE_INLINE
#define SELDOM static inline // as SHARED, for what is not worth copying into each caller
#define STRUCT(name)          \
    typedef struct name name; \
    struct name

typedef mote_vec3 vec3;
typedef mote_mat3 mat3;

#define vec3(x, y, z) mote_vec3_make(x, y, z)
#define mat3(x, y, z) ((mote_mat3){{x, y, z}})
#define add mote_vec3_add
#define sub mote_vec3_sub
#define scaled mote_vec3_scale
#define addScaled mote_vec3_add_scaled
#define negated mote_vec3_negate
#define dot mote_vec3_dot
#define cross mote_vec3_cross
#define lengthOf mote_vec3_length
#define transformed mote_mat3_mul_vec3
#define toInt(value) ((int)(value))
#define toFloat(value) ((float)(value))

// By the matrix's transpose, which undoes a rotation.
SHARED vec3 untransformed(mat3 m, vec3 v) {
    return vec3(dot(v, m.columns[0]), dot(v, m.columns[1]), dot(v, m.columns[2]));
}

// As in the IR, a NaN gives `low`.
SHARED float clamp(float value, float low, float high) {
    float raised = MAX(value, low);
    return MIN(raised, high);
}

SHARED float lesser(float a, float b) {
    return MIN(a, b);
}

SHARED float greater(float a, float b) {
    return MAX(a, b);
}

SHARED float mix(float a, float b, float t) {
    return a * (1 - t) + b * t;
}

// A place in a table of 32-bit words.
typedef const uint32_t *Words;

SHARED Words wordsFrom(Words words, int index) {
    return words + index;
}

SHARED int intAt(Words words, int index) {
    return (int32_t)words[index];
}

SHARED float floatAt(Words words, int index) {
    return float_of_bits(words[index]);
}

// Only code that is fused into a pass can evaluate a scene's expression.
#define formulaAt(words, position) ((void)(words), (void)(position), 0.0f)
