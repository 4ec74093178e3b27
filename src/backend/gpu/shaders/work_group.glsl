// Operations that the threads of a work group do together.

// Sixteen rows of sixteen. The seventeenth word holds a row's sum, and spreads the rows over the
// banks of shared memory.
shared uint group_terms[16 * 17];

// The sum of the terms of the threads before this one, and of them all. All must call it.
uint group_exclusive_sum(uint term, out uint total) {
    uint lane = gl_LocalInvocationIndex;
    uint own = lane + lane / 16u;
    group_terms[own] = term;
    group_barrier();

    if (lane < 16u) {
        uint sum = 0u;
        for (uint i = 0u; i < 16u; i++) {
            uint next = group_terms[17u * lane + i];
            group_terms[17u * lane + i] = sum;
            sum += next;
        }
        group_terms[17u * lane + 16u] = sum;
    }
    group_barrier();

    uint before = group_terms[own];
    total = 0u;
    for (uint row = 0u; row < 16u; row++) {
        uint sum = group_terms[17u * row + 16u];
        before += row < lane / 16u ? sum : 0u;
        total += sum;
    }
    group_barrier();
    return before;
}

// The start and the end of this group's slice of `count` items, which starts at a whole tile.
uvec2 group_slice(uint count, uint tile) {
    uint tiles = (count + tile - 1u) / tile;
    uint size = (tiles + gl_NumWorkGroups.x - 1u) / gl_NumWorkGroups.x * tile;
    uvec2 slice = min(uvec2(gl_WorkGroupID.x, gl_WorkGroupID.x + 1u) * size, count);
    return uvec2(group_uniform(slice.x), group_uniform(slice.y));
}
