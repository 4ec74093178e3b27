// Hashes the maths and the noise of the public headers.
#include "hashes.h"
#include "mote/math.h"
#include "mote/noise.h"

#include <stdio.h>

#define TRIALS 500

static uint64_t hash_floats(uint64_t hash, const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + at, sizeof bits);
        hash = mix_hash(hash, canonical_bits(bits));
    }
    return hash;
}

// For a type that holds only floats.
#define TAKE(type, value) (hash = hash_floats(hash, (type[]){value}, sizeof(type)))

// The order of a call's arguments is the compiler's choice, so each draw has its own statement.
static uint64_t try_elementary(uint64_t hash, mote_random *random) {
    static float (*const functions[])(float) = {mote_sin,  mote_cos,  mote_tan, mote_fast_sin,
                                                mote_asin, mote_acos, mote_exp, mote_fast_cos,
                                                mote_exp2, mote_log,  mote_log2};
    float any = float_of_bits(canonical_bits(mote_random_bits(random)));
    float usual = mote_random_between(random, -8, 8);

    for (int i = 0; i < COUNT_OF(functions); i++) {
        TAKE(float, functions[i](any));
        TAKE(float, functions[i](usual));
    }
    TAKE(float, mote_atan2(any, usual));
    TAKE(float, mote_pow(any, usual));
    for (mote_easing easing = MOTE_EASE_LINEAR; easing <= MOTE_EASE_BOUNCE; easing++)
        TAKE(float, mote_ease_in_out(easing, usual / 8));
    return hash;
}

static uint64_t try_random(uint64_t hash, mote_random *random) {
    TAKE(float, mote_random_normal(random, 1, 2));
    TAKE(float, (float)mote_random_int(random, -1000, 1000));
    TAKE(mote_vec2, mote_random_in_disc(random));
    TAKE(mote_vec3, mote_random_in_sphere(random));
    TAKE(mote_vec3, mote_random_in_cone(random, mote_vec3_make(1, 2, 3), 0.4f));
    return hash;
}

static uint64_t try_geometry(uint64_t hash, mote_random *random) {
    mote_quat p = mote_random_rotation(random);
    mote_quat q = mote_random_rotation(random);
    float t = mote_random_float(random);
    mote_vec3 points[4];
    for (int i = 0; i < COUNT_OF(points); i++)
        points[i] = mote_random_in_sphere(random);

    TAKE(mote_quat, mote_quat_slerp(p, mote_quat_mul(p, q), t));
    TAKE(mote_quat, mote_quat_from_euler(mote_euler_from_quat(p)));
    TAKE(mote_quat, mote_quat_from_mat3(mote_mat3_from_quat(q)));
    TAKE(mote_quat, mote_quat_from_to(points[0], mote_quat_rotate(q, points[1])));

    mote_mat4 view = mote_mat4_look_at(points[0], points[1], points[2]);
    mote_mat4 inverse = view;
    mote_mat4_inverse(mote_mat4_mul(mote_mat4_perspective(t + 0.1f, 2, 0.1f, 50), view), &inverse);
    TAKE(mote_mat4, inverse);
    TAKE(mote_transform, mote_transform_from_mat4(view));

    mote_curve curve = {MOTE_CURVE_CENTRIPETAL, points, COUNT_OF(points), true};
    TAKE(mote_vec3, mote_curve_point(curve, t));

    mote_contact3 contact;
    if (mote_collide_spheres((mote_sphere){points[0], t}, (mote_sphere){points[1], t}, &contact))
        TAKE(mote_contact3, contact);
    return hash;
}

static uint64_t try_plain_noise(uint64_t hash, mote_random *random) {
    uint32_t seed = mote_random_bits(random);
    mote_vec3 p = mote_vec3_scale(mote_random_in_sphere(random), 300);

    TAKE(float, mote_value_noise3(p, seed));
    TAKE(float, mote_perlin_noise3(p, seed));
    TAKE(float, mote_simplex_noise3(p, seed));
    TAKE(float, mote_cellular_noise3(p, seed));
    TAKE(float, mote_noise01(p, seed, 4, 0.5f));
    TAKE(mote_vec3, mote_curl_noise3(p, seed));
    return hash;
}

static bool hash_noise(mote_noise_kind kind) {
    enum {
        SAMPLES = 21 * 2 * 2 * 2
    };
    bool is_curl = kind == MOTE_NOISE_CURL;
    bool has_all_dimensions = kind <= MOTE_NOISE_SIMPLEX;

    uint64_t hash = 0;
    for (int dimensions = 2 - has_all_dimensions; dimensions <= 3 + has_all_dimensions;
         dimensions++) {
        mote_noise_grid grid = {{21}, {-1.3f, 0.2f, 7.1f, -4}, {0.17f, 0.6f, 0.9f, 1.1f}};
        for (int axis = 1; axis < dimensions; axis++)
            grid.counts[axis] = 2;

        for (int variant = 0; variant < 4; variant++) {
            mote_noise_desc desc = mote_noise_defaults(kind, dimensions);
            desc.octaves = 1 + variant;
            desc.gradient = !is_curl && variant == 1;
            desc.ridged = !is_curl && variant == 2;
            desc.warp = !is_curl && variant == 3 ? 0.7f : 0;

            float values[5 * SAMPLES] = {0};
            mote_error error;
            if (!mote_noise_fill(&desc, &grid, values, &error)) {
                fprintf(stderr, "%s\n", error.message);
                return false;
            }
            hash = hash_floats(hash, values, sizeof values);
        }
    }
    print_hash("noise", mote_noise_kind_name(kind), hash);
    return true;
}

bool hash_maths(void) {
    static const struct {
        const char *name;
        uint64_t (*run)(uint64_t hash, mote_random *random);
    } trials[] = {{"elementary", try_elementary},
                  {"random", try_random},
                  {"geometry", try_geometry},
                  {"noise", try_plain_noise}};

    for (int i = 0; i < COUNT_OF(trials); i++) {
        mote_random random = mote_random_make(2, i);
        uint64_t hash = 0;
        for (int trial = 0; trial < TRIALS; trial++)
            hash = trials[i].run(hash, &random);
        print_hash("maths", trials[i].name, hash);
    }

    for (mote_noise_kind kind = MOTE_NOISE_VALUE; mote_noise_kind_name(kind); kind++)
        if (!hash_noise(kind))
            return false;
    return true;
}
