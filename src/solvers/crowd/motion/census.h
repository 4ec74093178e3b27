// Counts the agents of each party, those with a common destination, in square blocks of cells.
//
// Pressure cannot tell an agent at the edge of its own crowd from one who must get through another
// party's. The census can: the second is outnumbered, and so is let through.
#pragma once

#include "math/hash.h"
#include "solvers/crowd/agents.h"
#include "solvers/crowd/constants.h"
#include "solvers/crowd/motion/pressure.h"
#include "solvers/crowd/navigation/locate.h"

// Parties share this many counts in a block. Which ones share changes every CENSUS_SUBSTEPS.
#define CENSUS_COUNTS 4

typedef struct census {
    int shift;   // a block's side is 2 to this power, in cells
    int columns; // of blocks
    int size;    // in counts
    int32_t *counts;
    int32_t *layers[MAX_LAYERS]; // as the pressure's; the first is `counts`, and the rest are zero
                                 // between uses

    // For the substep.
    bool is_taken;      // there is more than one party
    uint32_t own_goals; // a bit for each group that has goals of its own, and so is a party
    uint32_t epoch;
} census;

bool mote_census_init(census *tally, const pressure *press, float agents_per_cell, arena *memory);

// The pressure has counted these agents where they are, and has been solved.
void mote_census_take(census *tally, const pressure *press, const agent_columns *agents);

// Counts the rows from `start` to `end`.
typedef void census_sweep(const census *tally, int32_t *counts, const nav_grid *map,
                          const agent_columns *agents, int start, int end);

LANES_DECLARE(census_sweep, mote_count_parties);

// The index of the first count of the block that holds `point`, which is in cells.
FORCE_INLINE vint census_block(const census *tally, vpoint point) {
    vint column = vi_shift_right(vf_to_int(point.x), tally->shift);
    vint row = vi_shift_right(vf_to_int(point.y), tally->shift);
    return vi_mul(vi_add(vi_mul(row, vi_set((uint32_t)tally->columns)), column),
                  vi_set(CENSUS_COUNTS));
}

// Four parties with consecutive numbers never share a count.
FORCE_INLINE vint census_count_of(const census *tally, vint party) {
    vint turn = vi_hash(vi_add(vi_shift_right(party, 2), vi_set(tally->epoch)));
    return vi_and(vi_add(party, turn), vi_set(CENSUS_COUNTS - 1));
}

// 1 for an agent among its own party, down to 0 for one that another party far outnumbers.
// `starts` are from census_block, and `wanted` is from census_count_of.
FORCE_INLINE vfloat census_belonging(const census *tally, const int32_t *starts, vint wanted) {
    vfloat counts[CENSUS_COUNTS];
    vf_gather_quads((const float *)tally->counts, starts, counts);

    vint own = vi_set(0);
    vint most = own;
    UNROLL
    for (uint32_t i = 0; i < CENSUS_COUNTS; i++) {
        own = vi_select(vi_equal(wanted, vi_set(i)), vf_bits(counts[i]), own);
        most = vi_max(most, vf_bits(counts[i]));
    }

    vfloat share = vf_ratio(vf_from_int(own), vf_from_int(most));
    return vf_clamp(vf_mul_add(share, vf_set(4), vf_set(-1)), vf_set(0), vf_set(1));
}

// For the rows from `row` on. All groups without goals of their own are party 0.
FORCE_INLINE vint party_of(const census *tally, const agent_columns *agents, int row, vint group) {
    // Lanes have no shift by their own amounts, so this is -2^group as a float, negated.
    vfloat power = vf_from_bits(vi_shift_left(vi_add(group, vi_set(127)), 23));
    vint own = vi_and(vi_sub(vi_set(0), vf_to_int(vf_neg(power))), vi_set(tally->own_goals));
    vint party = vi_and_not(vi_add(group, vi_set(1)), vi_equal(own, vi_set(0)));
    if (!agents->order)
        return party;

    vint order = vi_load(agents->order + row);
    return vi_select(vi_equal(order, vi_set(0)), party,
                     vi_add(order, vi_set(MOTE_CROWD_MAX_GROUPS)));
}
