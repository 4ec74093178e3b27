// Combines scattered values with their column, or else puts them in its place, and clears them.
#include "sums.glsl"

uniform uint rows, sums, copies, column, kind, replaces;
uniform uint source_rows;

float extreme(uint key, float own) {
    key = replaces != 0u ? key : max(key, key_of(own, kind));
    uint rising = kind == SCATTER_MAX ? key : ~key;
    return uintBitsToFloat(rising >= TOP_BIT ? rising ^ TOP_BIT : ~rising);
}

float total(uvec4 sum) {
    vec4 parts = vec4(sum.w >= TOP_BIT ? negate_sum(sum) : sum);
    float size = (parts.w * 4294967296.0 + parts.z) * 65536.0 +
                 (parts.y + parts.x / 4294967296.0) / 65536.0;
    if (kind == SCATTER_MEAN)
        size /= float(max(extent_count(source_rows), 1u));
    return sum.w >= TOP_BIT ? -size : size;
}

uvec4 take(uint at) {
    uvec4 sum = uvec4(load(sums, at), load(sums, at + 1u), load(sums, at + 2u), load(sums, at + 3u));
    for (int k = 0; k < 4; k++)
        if (sum[k] != 0u)
            store(sums, at + uint(k), 0u);
    return sum;
}

uvec4 take_row(uint row) {
    uvec4 sum = uvec4(0u);
    for (uint copy = 0u; copy < copies; copy++) {
        uvec4 more = take(4u * (row * copies + copy));
        sum = keeps_extremes(kind) ? max(sum, more) : add_sums(sum, more);
    }
    return sum;
}

// See data/scatter.h. A float cannot hold the factor of the outermost bands, only its square root.
float total_of_bands() {
    float sum = 0.0;
    for (uint band = 0u; band < MEASURE_BANDS; band++) {
        int half_exponent = 32 * int(band) - 64;
        sum += ldexp(ldexp(total(take_row(band)), half_exponent), half_exponent);
    }
    return clamp(sum, -3.4028234e38, 3.4028234e38);
}

void main() {
    uint row;
    if (!thread_row(rows, row))
        return;

    if (replaces != 0u && !keeps_extremes(kind)) {
        store_float(column, row, total_of_bands());
        return;
    }

    uvec4 sum = take_row(row);
    if (sum != uvec4(0u)) {
        float own = load_float(column, row);
        store_float(column, row, keeps_extremes(kind) ? extreme(sum.x, own) : own + total(sum));
    } else if (replaces != 0u) {
        store(column, row, 0u);
    }
}
