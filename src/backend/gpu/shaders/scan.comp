// A prefix sum. With REDUCE each group totals its slice; without, it sums along that, starting
// from the totals of the groups before it.
#include "work_group.glsl"

uniform uint count, terms, sums, totals;

const uint RUN = 4u; // terms for each thread of a tile

uint term(uint index, uint end) {
    return index < end ? load(terms, index) : 0u;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uvec2 slice = group_slice(load(count, 0u), RUN * GROUP_SIZE);
    uint own = 0u;
    uint total;

#ifdef REDUCE
    for (uint i = slice.x + lane; i < slice.y; i += GROUP_SIZE)
        own += term(i, slice.y);
    group_exclusive_sum(own, total);
    if (lane == 0u)
        store(totals, gl_WorkGroupID.x, total);
#else
    for (uint i = lane; i < gl_WorkGroupID.x; i += GROUP_SIZE)
        own += load(totals, i);
    group_exclusive_sum(own, total);

    for (uint tile = slice.x; tile < slice.y; tile += RUN * GROUP_SIZE) {
        uint first = tile + RUN * lane;
        uvec4 run;
        for (uint k = 0u; k < RUN; k++)
            run[k] = term(first + k, slice.y);

        uint in_tile;
        uint sum = total + group_exclusive_sum(run.x + run.y + run.z + run.w, in_tile);
        for (uint k = 0u; k < RUN; k++) {
            if (first + k < slice.y)
                store(sums, first + k, sum);
            sum += run[k];
        }
        total += in_tile;
    }

    if (lane == 0u && gl_WorkGroupID.x == gl_NumWorkGroups.x - 1u)
        store(sums, slice.y, total);
#endif
}
