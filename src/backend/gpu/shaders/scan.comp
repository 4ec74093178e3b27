// A prefix sum. With REDUCE each group totals its stretch; without, it sums along that, starting
// from the totals of the groups before it.
#include "group.glsl"

uniform uint count, terms, sums, totals;
uniform uint sums_bits;

const uint RUN = 4u; // terms for each thread of a tile

uint term(uint index, uint end) {
    if (index >= end)
        return 0u;

    uint word = load(terms, index);
    return sums_bits != 0u ? uint(bitCount(word)) : word;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uvec2 share = own_share(load(count, 0u), RUN * GROUP_SIZE);
    uint own = 0u;
    uint total;

#ifdef REDUCE
    for (uint i = share.x + lane; i < share.y; i += GROUP_SIZE)
        own += term(i, share.y);
    sum_before(own, total);
    if (lane == 0u)
        store(totals, gl_WorkGroupID.x, total);
#else
    for (uint i = lane; i < gl_WorkGroupID.x; i += GROUP_SIZE)
        own += load(totals, i);
    sum_before(own, total);

    for (uint tile = share.x; tile < share.y; tile += RUN * GROUP_SIZE) {
        uint first = tile + RUN * lane;
        uvec4 run;
        for (uint k = 0u; k < RUN; k++)
            run[k] = term(first + k, share.y);

        uint in_tile;
        uint sum = total + sum_before(run.x + run.y + run.z + run.w, in_tile);
        for (uint k = 0u; k < RUN; k++) {
            if (first + k < share.y)
                store(sums, first + k, sum);
            sum += run[k];
        }
        total += in_tile;
    }

    if (lane == 0u && gl_WorkGroupID.x == gl_NumWorkGroups.x - 1u)
        store(sums, share.y, total);
#endif
}
