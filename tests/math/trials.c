// Seeded inputs and comparisons of vectors, for the tests of this folder.
#include "math/trials.h"

void check_floats(const void *actual, const void *expected, size_t count, double tolerance,
                  const char *what, const char *file, int line) {
    for (size_t i = 0; i < count; i++) {
        float got;
        float wanted;
        memcpy(&got, (const char *)actual + i * sizeof got, sizeof got);
        memcpy(&wanted, (const char *)expected + i * sizeof wanted, sizeof wanted);
        if (!(fabs((double)got - wanted) <= tolerance))
            fail_test(file, line, "number %zu of %s is %.9g, not %.9g", i, what, got, wanted);
    }
}

mote_vec2 any_vec2(mote_random *random, float reach) {
    mote_vec3 v = any_vec3(random, reach);
    return V2(v.x, v.y);
}

mote_vec3 any_vec3(mote_random *random, float reach) {
    return mote_random_in_box(random, V3(-reach, -reach, -reach), V3(reach, reach, reach));
}

mote_transform any_transform(mote_random *random) {
    mote_transform transform;
    transform.translation = any_vec3(random, 5);
    transform.rotation = mote_random_rotation(random);
    transform.scale = mote_random_in_box(random, V3(0.5f, 0.5f, 0.5f), V3(2, 2, 2));
    return transform;
}
