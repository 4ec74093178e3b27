// Combines scattered values with their column, or else puts them in its place, and clears them.
#include "sums.glsl"

uniform uint rows, sums, column, kind, replaces;
uniform uint source_rows;

float extreme(uint key, float own) {
    key = replaces != 0u ? key : max(key, key_of(own, kind));
    uint rising = kind == SCATTER_MAX ? key : ~key;
    return uintBitsToFloat(rising >= TOP_BIT ? rising ^ TOP_BIT : ~rising);
}

float total(uvec3 sum) {
    vec3 parts = vec3(sum.z >= TOP_BIT ? negate_sum(sum) : sum);
    float size = parts.z * 4294967296.0 + (parts.y + parts.x / 4294967296.0);
    if (kind == SCATTER_MEAN)
        size /= float(max(extent_count(source_rows), 1u));
    return sum.z >= TOP_BIT ? -size : size;
}

void main() {
    uint row;
    if (!thread_row(rows, row))
        return;

    uvec3 sum = uvec3(load(sums, 3u * row), load(sums, 3u * row + 1u), load(sums, 3u * row + 2u));
    if (sum == uvec3(0u)) {
        if (replaces != 0u)
            store(column, row, 0u);
        return;
    }

    float own = replaces != 0u ? 0.0 : load_float(column, row);
    store_float(column, row, keeps_extremes(kind) ? extreme(sum.x, own) : own + total(sum));
    for (uint k = 0u; k < 3u; k++)
        store(sums, 3u * row + k, 0u);
}
