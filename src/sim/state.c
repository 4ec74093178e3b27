// Shows a sim's state to its host: the columns, and their hash.
#include "sim/sim.h"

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

static uint64_t hash_population(uint64_t hash, const population *group) {
    hash = mix_hash(mix_hash(hash, (uint32_t)group->points.count), group->next_id);
    for (int i = 0; i < group->system->kept_columns; i++) {
        for (int row = 0; row < group->points.count; row++) {
            uint32_t word;
            memcpy(&word, (const uint32_t *)group->columns[i] + row, sizeof word);
            hash = mix_hash(hash, word);
        }
    }

    for (int i = 0; i < group->system->solvers.count; i++) {
        uint64_t kept = mote_hash_solver(group, i);
        hash = mix_hash(mix_hash(hash, (uint32_t)kept), (uint32_t)(kept >> 32));
    }
    return hash;
}

uint64_t mote_sim_hash(const mote_sim *sim) {
    uint64_t hash = 0x6d6f7465;
    mote_read_back(sim);
    for (int i = 0; sim && i < sim->effect->info.system_count; i++)
        hash = hash_population(hash, &sim->populations[i]);
    return hash;
}
