// Counts the agents of each party, as solvers/crowd/motion/census.c does.
#include "crowd.glsl"

void main() {
    uint row = thread_index();
    if (row >= extent_count(now + NOW_AGENTS))
        return;

    uint first = census_block(locate(load_vec2(P, row)).point);
    atomic_add(census, first + census_count_of(party_of(group_of(row))), 1u);
}
