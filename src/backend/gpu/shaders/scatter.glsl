// What a pass that scatters has besides pass.glsl.
#include "sums.glsl"

// Each word passes its carry on, so the sum is right once all threads have finished.
void add_to_sum(uint sums, uint at, float value) {
    vec3 scaled = abs(value) * vec3(65536.0, 1.0 / 65536.0, 1.0 / 65536.0 / 4294967296.0);
    uvec4 term = uvec4(uvec3((scaled - floor(scaled)) * 4294967296.0), uint(scaled.z));
    if (value < 0.0)
        term = negate_sum(term);

    uint carry = 0u;
    for (int k = 0; k < 4; k++) {
        uint word = term[k] + carry;
        carry = uint(word < carry);
        if (word != 0u) {
            uint before = atomic_add(sums, at + uint(k), word);
            carry += uint(before + word < word);
        }
    }
}

// `extent` holds the count of the target's rows, or is NO_ARRAY for a measure's bands.
void scatter(uint sums, uint extent, uint copies, uint kind, uint row, float value) {
    if (extent != NO_ARRAY && row >= extent_count(extent))
        return;

    uint at = 4u * (row * copies + thread_index() % copies);
    uint size = floatBitsToUint(value) & ~TOP_BIT;
    bool is_saturated = keeps_extremes(kind) ? !is_finite(value) : size > MAX_SCATTERED_BITS;
    if (is_saturated)
        atomic_add_long(COUNTERS + SATURATED, uvec2(1u, 0u));

    if (keeps_extremes(kind)) {
        if (!is_saturated && key_of(value, kind) > load(sums, at))
            atomic_max(sums, at, key_of(value, kind));
    } else if (size <= 0x7f800000u) {
        uint sign_bit = floatBitsToUint(value) & TOP_BIT;
        add_to_sum(sums, at, uintBitsToFloat(min(size, MAX_SCATTERED_BITS) | sign_bit));
    }
}
