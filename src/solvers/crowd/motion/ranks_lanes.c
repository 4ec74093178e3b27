// Finds, for each agent, where its disc will be and what right of way it has.
#include "solvers/crowd/motion/steering.h"
#include "solvers/crowd/solver.h"

#define BLOCK 256
#define LET_THROUGH (-1.0f) // a rank

// No further than its radius, so that a fast agent does not push agents behind a wall.
FORCE_INLINE void predict(const crowd_solver *solver, const agent_columns *agents, int row,
                          vint group) {
    vfloat reach = agents->radius ? vf_load(agents->radius + row)
                                  : by_group(&solver->map, solver->radii, group);
    vpoint move = vp_scale(vp_load(agents->vx, agents->vy, row), vf_set(solver->now.seconds));
    move = (vpoint){vf_clamp(move.x, vf_neg(reach), reach), vf_clamp(move.y, vf_neg(reach), reach)};
    vp_store(solver->contact_vx, solver->contact_vy, row,
             vp_add(vp_load(agents->x, agents->y, row), move));
}

// A rank is the metres that an agent has still to go. One who is passing through another party
// comes first.
FORCE_INLINE void rank(const crowd_solver *solver, const agent_columns *agents, int row, vint group,
                       vlocation spot, vint word, vint distance) {
    const census *tally = &solver->tally;
    vpoint heading = heading_of(vi_and_not(word, vi_has(word, vi_set(IN_GOAL))));
    vfloat past_centre = vp_dot(heading, vp_sub(spot.within, (vpoint){vf_set(0.5f), vf_set(0.5f)}));
    vfloat left =
        vf_div(vf_from_int(vi_and(distance, vi_set(ISLAND_DISTANCE - 1))), vf_set(CELL_LENGTH));
    vfloat metres = vf_mul(vf_sub(left, past_centre), vf_set(solver->map.cell));
    if (agents->order)
        metres = vf_select(vi_equal(vi_load(agents->order + row), vi_set(0)), metres,
                           vf_load(agents->remaining + row));

    vint party = party_of(tally, agents, row, group);
    vint is_ranked = vi_or(vi_has(word, vi_set(WALLS_AROUND)), vf_less(vf_set(NO_HURRY), metres));
    if (tally->is_taken) {
        int32_t starts[LANE_COUNT];
        vi_store(starts, census_block(tally, spot.point));
        vint is_stranger =
            vf_less(census_belonging(tally, starts, census_count_of(tally, party)), vf_set(0.5f));
        metres = vf_select(is_stranger, vf_set(LET_THROUGH), metres);
        is_ranked = vi_or(is_ranked, is_stranger);
    }

    vint flag = vi_set(ALWAYS_RANKED);
    vf_store(solver->row_ranks + row, metres);
    vi_store(solver->row_parties + row, vi_or(vi_and_not(party, flag), vi_and(is_ranked, flag)));
}

FORCE_INLINE void prefetch_motion(const agent_columns *agents, int row) {
    PREFETCH(agents->x + row);
    PREFETCH(agents->y + row);
    PREFETCH(agents->vx + row);
    PREFETCH(agents->vy + row);
}

void LANES_NAME(mote_rank_agents)(const crowd_solver *solver, int start, int end) {
    const agent_columns agents = solver->now.agents;
    vmap measures = vmap_of(&solver->map);

    for (int first = start; first < end; first += BLOCK) {
        int count = ROUND_UP(MIN(end - first, BLOCK), LANE_COUNT);
        _Alignas(MEMORY_ALIGNMENT) int32_t groups[BLOCK], cells[BLOCK], distances[BLOCK];
        _Alignas(MEMORY_ALIGNMENT) uint32_t words[BLOCK];
        for (int i = 0; i < count; i += LANE_COUNT) {
            vint group = load_group(&agents, first + i, &solver->map);
            vi_store(groups + i, group);
            vi_store(cells + i, locate(&measures, vp_load(agents.x, agents.y, first + i)).cell);
            predict(solver, &agents, first + i, group);
            prefetch_motion(&agents, MIN(first + BLOCK + i, end - 1));
        }

        const nav_grid *map = &solver->map;
        for (int i = 0; i < count; i++) {
            words[i] = group_words(map, groups[i])[cells[i]];
            distances[i] = solver->plan.distances[groups[i]][cells[i]];
        }
        for (int i = 0; map->shares_walls && i < count; i++)
            words[i] = cell_word(map, groups[i], cells[i]);

        for (int i = 0; i < count; i += LANE_COUNT)
            rank(solver, &agents, first + i, vi_load(groups + i),
                 locate(&measures, vp_load(agents.x, agents.y, first + i)), vi_load(words + i),
                 vi_load(distances + i));
    }
}
