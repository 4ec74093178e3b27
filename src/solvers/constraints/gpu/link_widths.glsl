// The arguments of the searches for contacts, and the points' thicknesses, as in
// solvers/constraints/contacts.c.
#include "links.glsl"

uniform uint sizes, pieces;
uniform uint chains; // the next point after each, and then each key's first; all plus 1, or 0
uniform uint key_count;
uniform float thickness, steps;

uniform uint nodes;
uniform int triangle_count, top_level;
uniform int level; // to refit

// What a size_summary holds.
const uint LARGEST = 0u, COUNT = 1u, LOGARITHM_SUM = 2u;

float size_cap() {
    uint typical = atomic_load(sizes, LOGARITHM_SUM) / max(atomic_load(sizes, COUNT), 1u) << LOGARITHM_SHIFT;
    return min(uintBitsToFloat(atomic_load(sizes, LARGEST)),
               uintBitsToFloat(((typical >> 23) + uint(SIZE_CAP_BITS)) << 23));
}

float thickness_for(float size) {
    return thickness > 0.0 ? thickness : THICKNESS_PER_SIZE * size;
}

float thickness_at(uint point, float cap) {
    return thickness_for(min(load_float(kept_column(KEPT_SIZE), point), cap));
}

float width_at(uint point, float cap) {
    float size = load_float(kept_column(KEPT_SIZE), point);
    return thickness_for(
        min(size > 0.0 ? size : load_float(kept_column(KEPT_LONGEST_LINK), point), cap));
}
