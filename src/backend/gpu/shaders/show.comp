// The values to show, as in sim/interpolate.c: a blend of the last two, and for a local system the
// positions in world space.
#include "quaternion.glsl"

uniform uint rows;
uniform uint blended, blended_count; // a table of these four words for each column, P's first
uniform float blend;
uniform vec3 position;
uniform vec4 rotation;
uniform vec3 scale;
uniform uint to_world;

const uint BEFORE = 0u, AFTER = 1u, SHOWN = 2u, KIND = 3u;

uint row;

uint entry(uint column, uint word) {
    return load(blended, 4u * column + word);
}

float value(uint column, uint word) {
    return load_float(entry(column, word), row);
}

void blend_rotation(uint first) {
    float agreement = 0.0;
    for (uint k = first; k < first + 4u; k++)
        agreement += value(k, BEFORE) * value(k, AFTER);

    float share = agreement < 0.0 ? blend - 1.0 : 1.0 - blend;
    for (uint k = first; k < first + 4u; k++)
        store_float(entry(k, SHOWN), row, value(k, BEFORE) * share + value(k, AFTER) * blend);
}

float blend_number(uint column) {
    precise float change = value(column, AFTER) - value(column, BEFORE);
    precise float linear = value(column, BEFORE) + change * blend;
    if (entry(column, KIND) == BLEND_LINEAR)
        return linear;

    float period = float(entry(column, KIND));
    return value(column, AFTER) - (change - period * floor(change / period + 0.5)) * (1.0 - blend);
}

void main() {
    if (!thread_row(rows, row))
        return;

    vec3 at;
    for (uint k = 0u; k < 3u; k++)
        at[k] = blend < 1.0 ? blend_number(k) : value(k, AFTER);
    store_vec3(uvec3(entry(0u, SHOWN), entry(1u, SHOWN), entry(2u, SHOWN)), row,
               to_world != 0u ? rotate_vector(rotation, at * scale) + position : at);

    for (uint k = 3u; blend < 1.0 && k < blended_count; k++) {
        if (entry(k, KIND) == BLEND_ROTATION) {
            blend_rotation(k);
            k += 3u;
        } else {
            store_float(entry(k, SHOWN), row, blend_number(k));
        }
    }
}
