// The bounding box of non-negative points, whose float bits sort as their values do. The box is
// four words that start as zero: the complements of its low corner, and then its high one.

shared uint group_bounds[4];

// All threads of a group must call it. One atomic for each group reaches memory.
void extend_bounds(uint bounds, bool has_point, vec2 point) {
    uint lane = gl_LocalInvocationIndex;
    if (lane < 4u)
        group_bounds[lane] = 0u;
    group_barrier();

    uvec2 bits = floatBitsToUint(point) & 0x7fffffffu;
    if (has_point) {
        atomicMax(group_bounds[0], ~bits.x);
        atomicMax(group_bounds[1], ~bits.y);
        atomicMax(group_bounds[2], bits.x);
        atomicMax(group_bounds[3], bits.y);
    }
    group_barrier();

    if (lane < 4u)
        atomic_max(bounds, lane, group_bounds[lane]);
}

// Returns the low corner and the high one, and empties the box.
vec4 consume_bounds(uint bounds) {
    uvec4 bits = uvec4(~load(bounds, 0u), ~load(bounds, 1u), load(bounds, 2u), load(bounds, 3u));
    for (uint i = 0u; i < 4u; i++)
        store(bounds, i, 0u);
    return uintBitsToFloat(bits);
}
