// The host's access to a sim's state: the columns, their bounds and their hash.
#include "sim/snapshot/serialize.h"
#include "sim/storage.h"

#define ACCUMULATORS 8 // independent minima and maxima, so that compilers vectorise

system_state *mote_find_system_state(const mote_sim *sim, const char *name, mote_error *error) {
    if (!sim) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");
        return NULL;
    }

    int index = mote_effect_find_system(sim->effect, name, error);
    return index < 0 ? NULL : &sim->systems[index];
}

int mote_find_writable_column(const mote_sim *sim, const system_state *state, const char *name,
                              mote_error *error) {
    int system = (int)(state - sim->systems);
    int column = mote_effect_find_column(sim->effect, system, name, error);
    if (column == COLUMN_ID)
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "ids are the sim's to give");
    else if (state->system->info.grid && column >= COLUMN_P && column < COLUMN_VEL)
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "a grid's P is its cells' centres, and is fixed");
    else
        return column;
    return NO_COLUMN;
}

const mote_points *mote_sim_points(const mote_sim *sim, const char *system) {
    const system_state *state = mote_find_system_state(sim, system, NULL);
    sync_particles(sim);
    return state ? &state->points : NULL;
}

const void *mote_sim_column(const mote_sim *sim, const char *system, const char *column) {
    const system_state *state = mote_find_system_state(sim, system, NULL);
    sync_particles(sim);
    return state && column ? system_column(state, column) : NULL;
}

const void *mote_sim_display_column(const mote_sim *sim, const char *system, const char *column) {
    const system_state *state = mote_find_system_state(sim, system, NULL);
    sync_particles(sim);
    return state && column ? display_column(sim, state, column) : NULL;
}

void *mote_sim_edit_column(mote_sim *sim, const char *system, const char *column,
                           mote_error *error) {
    system_state *state = mote_find_system_state(sim, system, error);
    int index = state ? mote_find_writable_column(sim, state, column, error) : NO_COLUMN;
    if (index == NO_COLUMN || !mote_begin_edit(sim, error))
        return NULL;

    if (same_text(column, "life") || same_text(column, "age"))
        mote_unbound_system(sim, state);
    sim->start.is_open = false;
    mote_follow_rows(state);
    return state->columns[index];
}

static void widen(const float *values, int count, float *min, float *max) {
    float lows[ACCUMULATORS], highs[ACCUMULATORS];
    for (int k = 0; k < ACCUMULATORS; k++) {
        lows[k] = *min;
        highs[k] = *max;
    }

    int row = 0;
    for (; row + ACCUMULATORS <= count; row += ACCUMULATORS)
        for (int k = 0; k < ACCUMULATORS; k++) {
            lows[k] = MIN(values[row + k], lows[k]);
            highs[k] = MAX(values[row + k], highs[k]);
        }

    for (int k = 0; k < ACCUMULATORS; k++) {
        *min = MIN(lows[k], *min);
        *max = MAX(highs[k], *max);
    }
    for (; row < count; row++) {
        *min = MIN(values[row], *min);
        *max = MAX(values[row], *max);
    }
}

bool mote_sim_bounds(const mote_sim *sim, const char *system, mote_aabb3 *bounds,
                     mote_error *error) {
    if (!sim || !bounds)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim or the bounds are NULL");

    const system_state *only = system ? mote_find_system_state(sim, system, error) : NULL;
    if ((system && !only) || !fetch_particles(sim, error))
        return false;

    *bounds = (mote_aabb3){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        const mote_points *points = &sim->systems[i].points;
        bool is_wanted = only ? only == &sim->systems[i] : i < listed_system_count(sim->effect);
        int count = is_wanted ? points->count : 0;
        widen(points->x, count, &bounds->min.x, &bounds->max.x);
        widen(points->y, count, &bounds->min.y, &bounds->max.y);
        widen(points->z, count, &bounds->min.z, &bounds->max.z);
    }
    return true;
}

uint64_t mote_sim_hash(const mote_sim *sim) {
    serializer stream = {.task = SERIALIZE_HASH};
    sync_particles(sim);
    if (sim)
        mote_serialize_sim(&stream, (mote_sim *)sim);
    return stream.hash;
}
