// Random generators, and what is drawn from them.
//
// Each draw is a statement of its own: C leaves the order of a call's arguments to the compiler.
#include "mote/math/random.h"

#include "base/error.h"
#include "math/components.h"
#include "math/search.h"

// The finaliser of SplitMix64.
static uint64_t scramble(uint64_t bits) {
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// PCG's streams are related if their states are, so both halves are scrambled.
mote_random mote_random_make(uint64_t seed, uint64_t stream) {
    uint64_t increment = scramble(stream);
    return (mote_random){scramble(scramble(seed) + increment), increment | 1};
}

mote_random mote_random_mulberry32(uint32_t seed) {
    return (mote_random){seed, 0};
}

static uint32_t next_mulberry32(mote_random *random) {
    uint32_t bits = (uint32_t)random->state + 0x6d2b79f5;
    random->state = bits;

    bits = (bits ^ bits >> 15) * (bits | 1);
    bits ^= bits + (bits ^ bits >> 7) * (bits | 61);
    return bits ^ bits >> 14;
}

// O'Neill's PCG-XSH-RR.
static uint32_t next_pcg32(mote_random *random) {
    uint64_t state = random->state;
    random->state = state * 6364136223846793005u + random->increment;

    uint32_t bits = (uint32_t)((state ^ state >> 18) >> 27);
    uint32_t rotation = (uint32_t)(state >> 59);
    return bits >> rotation | bits << ((32 - rotation) & 31);
}

uint32_t mote_random_bits(mote_random *random) {
    if (!random)
        return 0;
    return random->increment ? next_pcg32(random) : next_mulberry32(random);
}

float mote_random_float(mote_random *random) {
    return (float)(mote_random_bits(random) >> 8) * 0x1p-24f;
}

double mote_random_double(mote_random *random) {
    return mote_random_bits(random) * 0x1p-32;
}

float mote_random_between(mote_random *random, float from, float to) {
    // Rounding can land on the end that is left out.
    float drawn = (float)(from + ((double)to - from) * mote_random_double(random));
    return drawn == to ? from : drawn;
}

// Lemire's method: the few products that would favour some results are drawn again.
uint32_t mote_random_below(mote_random *random, uint32_t count) {
    for (;;) {
        uint64_t product = (uint64_t)mote_random_bits(random) * count;
        uint32_t fraction = (uint32_t)product;
        if (fraction >= count || fraction >= (0 - count) % count || !random)
            return (uint32_t)(product >> 32);
    }
}

int32_t mote_random_int(mote_random *random, int32_t from, int32_t to) {
    int64_t low = MIN(from, to);
    uint32_t count = (uint32_t)(MAX(from, to) - low + 1);
    return (int32_t)(low + (count ? mote_random_below(random, count) : mote_random_bits(random)));
}

bool mote_random_chance(mote_random *random, float probability) {
    return random && mote_random_double(random) < probability;
}

// Box and Muller's transform.
float mote_random_normal(mote_random *random, float mean, float deviation) {
    float above_zero = (float)(1 - mote_random_double(random));
    float angle = 2 * MOTE_PI * mote_random_float(random);
    return mean + deviation * sqrtf(-2 * mote_log(above_zero)) * mote_cos(angle);
}

// Fisher and Yates's shuffle.
void mote_random_shuffle(mote_random *random, void *items, uint32_t count, size_t size) {
    for (; random && items && count > 1; count--) {
        char *last = (char *)items + (count - 1) * size;
        char *chosen = (char *)items + mote_random_below(random, count) * size;
        for (size_t i = 0; i < size; i++) {
            char held = last[i];
            last[i] = chosen[i];
            chosen[i] = held;
        }
    }
}

// Shapes

mote_vec2 mote_random_on_circle(mote_random *random) {
    return mote_vec2_from_angle(2 * MOTE_PI * mote_random_float(random));
}

mote_vec2 mote_random_in_disc(mote_random *random) {
    float radius = sqrtf(mote_random_float(random));
    return mote_vec2_scale(mote_random_on_circle(random), radius);
}

// On the cap of the unit sphere that reaches `height` down from +z. Its area is even in z.
static mote_vec3 on_cap(mote_random *random, float height) {
    float drop = height * mote_random_float(random);
    return vec3_from_xy(mote_vec2_scale(mote_random_on_circle(random), sqrtf(drop * (2 - drop))),
                        1 - drop);
}

mote_vec3 mote_random_on_sphere(mote_random *random) {
    return on_cap(random, 2);
}

mote_vec3 mote_random_in_sphere(mote_random *random) {
    float radius = mote_pow(mote_random_float(random), 1.0f / 3);
    return mote_vec3_scale(mote_random_on_sphere(random), radius);
}

mote_vec3 mote_random_in_cone(mote_random *random, mote_vec3 axis, float half_angle) {
    float sine = mote_sin(mote_clamp(half_angle, 0, MOTE_PI) / 2);
    return mote_quat_rotate(mote_quat_from_to(along_axis(2, 1), axis),
                            on_cap(random, 2 * sine * sine));
}

mote_vec3 mote_random_in_box(mote_random *random, mote_vec3 min, mote_vec3 max) {
    float x = mote_random_between(random, min.x, max.x);
    float y = mote_random_between(random, min.y, max.y);
    return mote_vec3_make(x, y, mote_random_between(random, min.z, max.z));
}

mote_vec3 mote_random_in_triangle(mote_random *random, mote_vec3 a, mote_vec3 b, mote_vec3 c) {
    mote_vec3 across = mote_vec3_lerp(b, c, mote_random_float(random));
    return mote_vec3_lerp(a, across, sqrtf(mote_random_float(random)));
}

// Shoemake's method: a point on each of two circles, whose squared radii add up to 1.
mote_quat mote_random_rotation(mote_random *random) {
    float share = mote_random_float(random);
    mote_vec2 first = mote_vec2_scale(mote_random_on_circle(random), sqrtf(share));
    mote_vec2 second = mote_vec2_scale(mote_random_on_circle(random), sqrtf(1 - share));
    return mote_quat_make(first.x, first.y, second.x, second.y);
}

// Tables and pity

bool mote_weighted_table(const float *weights, int count, float *table, mote_error *error) {
    if (count < 1 || !weights || !table)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the weighted table is empty, or an array is NULL");

    double total = 0;
    for (int i = 0; i < count; i++) {
        if (!(weights[i] >= 0) || isinf(weights[i]))
            return FAIL(error, MOTE_ERROR_ARGUMENT,
                        "weight %d is %g; it must be finite and not negative", i, weights[i]);
        total += weights[i];
    }
    if (total == 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "every weight is 0, so nothing can be picked");

    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += weights[i];
        table[i] = (float)(sum / total);
    }
    return true;
}

int mote_random_pick(mote_random *random, const float *table, int count) {
    if (!random || !table || count < 1 || !(table[count - 1] > 0))
        return -1;
    return first_above(table, count, mote_random_float(random));
}

// By repeated squaring, in doubles, which keep a tiny chance from being lost in 1 - chance.
float mote_chance_within(float chance, int draws) {
    double miss = 1.0 - mote_clamp(chance, 0, 1);
    double all_miss = 1;
    for (; draws > 0; draws /= 2) {
        if (draws % 2)
            all_miss *= miss;
        miss *= miss;
    }
    return (float)(1 - all_miss);
}

float mote_pity_chance(const mote_pity *pity) {
    if (!pity)
        return 0;

    int64_t draw = (int64_t)pity->misses + 1;
    if (pity->certain_at > 0 && draw >= pity->certain_at)
        return 1;
    return mote_clamp(pity->chance + pity->ramp * (float)MAX(draw - pity->ramp_after, 0), 0, 1);
}

bool mote_pity_draw(mote_pity *pity, mote_random *random) {
    if (!pity || !random)
        return false;

    bool hit = mote_random_chance(random, mote_pity_chance(pity));
    pity->misses = hit ? 0 : pity->misses + (pity->misses < INT32_MAX);
    return hit;
}
