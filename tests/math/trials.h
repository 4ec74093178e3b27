// Seeded inputs and comparisons of vectors, for the tests of this folder.
#pragma once

#include "support/check.h"

#include "mote/math.h"

// Runs the statement after it `count` times, with one generator named `random`.
#define FOR_TRIALS(count)                                                              \
    for (mote_random generator = mote_random_make(1, 0), *random = &generator; random; \
         random = NULL)                                                                \
        for (int trial = 0; trial < (count); trial++)

#define V2(x, y) mote_vec2_make(x, y)
#define V3(x, y, z) mote_vec3_make(x, y, z)

// Each of these compares all the floats of its type.
#define ASSERT_FLOATS(type, actual, expected, tolerance)                                        \
    check_floats((type[]){actual}, (type[]){expected}, sizeof(type) / sizeof(float), tolerance, \
                 #actual, __FILE__, __LINE__)
#define assert_vec2(...) ASSERT_FLOATS(mote_vec2, __VA_ARGS__)
#define assert_vec3(...) ASSERT_FLOATS(mote_vec3, __VA_ARGS__)
#define assert_vec4(...) ASSERT_FLOATS(mote_vec4, __VA_ARGS__)
#define assert_quat(...) ASSERT_FLOATS(mote_quat, __VA_ARGS__)
#define assert_mat3(...) ASSERT_FLOATS(mote_mat3, __VA_ARGS__)
#define assert_mat4(...) ASSERT_FLOATS(mote_mat4, __VA_ARGS__)

// Against a plain array, as cglm has.
#define assert_array(actual, array, tolerance)                                                   \
    check_floats(&(actual), array, sizeof(actual) / sizeof(float), tolerance, #actual, __FILE__, \
                 __LINE__)

#define assert_same_rotation(actual, expected, tolerance) \
    assert_mat3(mote_mat3_from_quat(actual), mote_mat3_from_quat(expected), tolerance)

void check_floats(const void *actual, const void *expected, size_t count, double tolerance,
                  const char *what, const char *file, int line);

// From -reach to reach on each axis.
mote_vec2 any_vec2(mote_random *random, float reach);
mote_vec3 any_vec3(mote_random *random, float reach);

// With an uneven scale from 0.5 to 2.
mote_transform any_transform(mote_random *random);
