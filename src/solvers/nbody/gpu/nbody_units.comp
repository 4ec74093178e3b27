// Chooses the solver's units, as solvers/nbody/units.c does. SURVEY finds the bodies' bounds, and
// counts the exponents of their coordinates. SURVEY_PROBES adds the probes' to those counts. One
// thread of CHOOSE_UNITS then fills `units`.
#include "nbody.glsl"
#include "ordered.glsl"

// `survey` holds a count for each exponent, and then the greatest position, the greatest negated
// one and the greatest strength.
const uint BOUNDS = 256u, BOUNDS_WORDS = 7u;
const int BIAS = 127;

shared uint found[BOUNDS + BOUNDS_WORDS];

int exponent_of(float value) {
    return int(floatBitsToUint(value) >> 23 & 0xffu) - BIAS;
}

float power_of_two(int exponent) {
    return uintBitsToFloat(uint(BIAS + clamp(exponent, 1 - BIAS, BIAS - 1)) << 23);
}

void count_exponent(vec3 position) {
    vec3 sizes = abs(position);
    if (is_finite(position))
        atomicAdd(found[exponent_of(max(max(sizes.x, sizes.y), sizes.z)) + BIAS], 1u);
}

void survey_points(uint lane) {
    found[lane] = 0u;
    if (lane < BOUNDS_WORDS)
        found[BOUNDS + lane] = 0u;
    group_barrier();

#ifdef SURVEY_PROBES
    uint row;
    if (thread_row(wanted, row))
        count_exponent(load_vec3(P, row));
#else
    if (thread_index() < body_count()) {
        vec4 body = unscaled_body(thread_index());
        count_exponent(body.xyz);
        for (uint k = 0u; k < 3u; k++) {
            atomicMax(found[BOUNDS + k], ordered(body[k]));
            atomicMax(found[BOUNDS + 3u + k], ordered(-body[k]));
        }
        atomicMax(found[BOUNDS + 6u], ordered(abs(body.w)));
    }
#endif
    group_barrier();

    if (found[lane] > 0u)
        atomic_add(survey, lane, found[lane]);
    if (lane < BOUNDS_WORDS)
        atomic_max(survey, BOUNDS + lane, found[BOUNDS + lane]);
}

float bound(uint index) {
    return unordered(load(survey, BOUNDS + index));
}

// The counts are in `found`.
int length_unit() {
    uint total = 0u;
    for (uint i = 1u; i < BOUNDS; i++)
        total += found[i];

    int median = -BIAS;
    int largest = exponent_of(softening);
    for (uint i = 1u, below = 0u; i < BOUNDS; below += found[i++]) {
        if (found[i] > 0u) {
            median = below <= total / 2u ? int(i) - BIAS : median;
            largest = max(largest, int(i) - BIAS);
        }
    }
    return min(largest - LARGEST_EXPONENT,
               max(median - LOWEST_MEDIAN_EXPONENT, exponent_of(softening) - SOFTENING_EXPONENT));
}

void choose_units() {
    float length_scale = power_of_two(-length_unit());
    float strength_scale = power_of_two(-exponent_of(bound(6u)));
    float least = max(softening * length_scale, power_of_two(SOFTENING_EXPONENT));
    store_float(units, LENGTH_SCALE, length_scale);
    store_float(units, STRENGTH_SCALE, strength_scale);
    store_float(units, SOFTENING_SQUARED, least * least);

    int exponent;
    float fraction = frexp(constant, exponent);
    exponent += 2 * exponent_of(length_scale) - exponent_of(strength_scale);
    store_float(units, FIELD_SCALES, fraction * power_of_two(exponent / 2));
    store_float(units, FIELD_SCALES + 1u, power_of_two(exponent - exponent / 2));

    vec3 low = scaled_position(-vec3(bound(3u), bound(4u), bound(5u)), length_scale);
    vec3 sides = scaled_position(vec3(bound(0u), bound(1u), bound(2u)), length_scale) - low;
    store_vec4(units, CUBE, vec4(low, max(max(sides.x, sides.y), max(sides.z, 1e-30))));
}

void main() {
    uint lane = gl_LocalInvocationIndex;
#ifdef CHOOSE_UNITS
    found[lane] = load(survey, lane);
    group_barrier();
    if (lane == 0u)
        choose_units();
#else
    survey_points(lane);
#endif
}
