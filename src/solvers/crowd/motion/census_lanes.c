// Adds each agent to its party's count in its block.
#include "solvers/crowd/motion/census.h"

// Addresses are worked out a block ahead, so that no load waits for its address to be stored.
#define BLOCK 256

void LANES_NAME(mote_count_parties)(const census *shared, int32_t *counts, const nav_grid *map,
                                    const agent_columns *columns, int start, int end) {
    const census tally = *shared;
    const agent_columns agents = *columns;
    vmap measures = vmap_of(map);
    int32_t places[BLOCK];

    for (int first = start; first < end; first += BLOCK) {
        int count = MIN(end - first, BLOCK);
        for (int i = 0; i < count; i += LANE_COUNT) {
            vpoint point = locate(&measures, vp_load(agents.x, agents.y, first + i)).point;
            vint party = party_of(&tally, &agents, first + i, load_group(&agents, first + i, map));
            vi_store(places + i,
                     vi_add(census_block(&tally, point), census_count_of(&tally, party)));
        }
        for (int i = 0; i < count; i++)
            counts[places[i]]++;
    }
}
