// Shows a sim's state to its host: the columns, and their hash.
#include "sim/state.h"

static const population *find_population(const mote_sim *sim, const char *name) {
    int index = sim ? mote_effect_find_system(sim->effect, name, NULL) : -1;
    mote_read_back(sim);
    return index < 0 ? NULL : &sim->populations[index];
}

const mote_points *mote_sim_points(const mote_sim *sim, const char *system) {
    const population *group = find_population(sim, system);
    return group ? &group->points : NULL;
}

const void *mote_sim_column(const mote_sim *sim, const char *system, const char *column) {
    const population *group = find_population(sim, system);
    return group && column ? population_column(group, column) : NULL;
}

uint64_t mote_sim_hash(const mote_sim *sim) {
    ledger book = {.task = LEDGER_HASH};
    mote_read_back(sim);
    if (sim)
        mote_describe_sim(&book, (mote_sim *)sim);
    return book.hash;
}
