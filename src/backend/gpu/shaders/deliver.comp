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

void main() {
    uint row;
    if (!thread_row(rows, row))
        return;

    uvec4 sum = uvec4(0u);
    for (uint copy = 0u; copy < copies; copy++) {
        uvec4 more = take(4u * (row * copies + copy));
        sum = keeps_extremes(kind) ? max(sum, more) : add_sums(sum, more);
    }

    if (sum != uvec4(0u)) {
        float own = replaces != 0u ? 0.0 : load_float(column, row);
        store_float(column, row, keeps_extremes(kind) ? extreme(sum.x, own) : own + total(sum));
    } else if (replaces != 0u) {
        store(column, row, 0u);
    }
}
