// mote_sim_spawn: adds points from the host's arrays.
#include "sim/storage.h"

typedef struct host_spawn {
    const mote_spawn_column *columns;
    int column_count;
} host_spawn;

static uint32_t word_at(const mote_spawn_column *column, int point) {
    uint32_t word;
    memcpy(&word, (const char *)column->values + (size_t)point * column->stride, sizeof word);
    return word;
}

static bool check_column(const mote_sim *sim, const system_state *state,
                         const mote_spawn_column *column, int count, mote_error *error) {
    int index = mote_find_writable_column(sim, state, column->name, error);
    if (index == NO_COLUMN)
        return false;
    if (!column->values && count > 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the values of %s are NULL", column->name);

    for (int i = 0; state->system->info.column_types[index] == SCALAR_FLOAT && i < count; i++)
        if (!isfinite(float_of_bits(word_at(column, i))))
            return FAIL(error, MOTE_ERROR_ARGUMENT, "%s of point %d is not finite", column->name,
                        i);
    return true;
}

static bool check_columns(const mote_sim *sim, const system_state *state, const host_spawn *spawn,
                          int count, mote_error *error) {
    if (count < 0 || spawn->column_count < 0 || (spawn->column_count > 0 && !spawn->columns))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a count is below 0, or the columns are NULL");

    for (int i = 0; i < spawn->column_count; i++) {
        if (!check_column(sim, state, &spawn->columns[i], count, error))
            return false;
        for (int k = 0; k < i; k++)
            if (same_text(spawn->columns[k].name, spawn->columns[i].name))
                return FAIL(error, MOTE_ERROR_ARGUMENT, "%s is given twice",
                            spawn->columns[i].name);
    }
    return true;
}

static void copy_column(system_state *state, const mote_spawn_column *from, const char *to,
                        int first) {
    int index = find_column(state->system, to);
    for (int k = 0; index != NO_COLUMN && k < state->points.count - first; k++)
        ((uint32_t *)state->columns[index])[first + k] = word_at(from, k);
}

// Curves of size and opacity multiply the host's values, unless it gives their bases as well.
void mote_copy_host_columns(system_state *state, int first) {
    const mote_spawn_column *columns = state->host_spawn->columns;
    for (int i = 0; i < state->host_spawn->column_count; i++) {
        if (same_text(columns[i].name, "pscale"))
            copy_column(state, &columns[i], "birth_pscale", first);
        if (same_text(columns[i].name, "Cd.a"))
            copy_column(state, &columns[i], "birth_opacity", first);
    }

    for (int i = 0; i < state->host_spawn->column_count; i++)
        copy_column(state, &columns[i], columns[i].name, first);
    mote_reset_headings(state, first);
}

bool mote_sim_spawn(mote_sim *sim, const char *system, int count, const mote_spawn_column *columns,
                    int column_count, mote_error *error) {
    host_spawn spawn = {columns, column_count};
    system_state *state = mote_find_system_state(sim, system, error);
    if (!state || !check_columns(sim, state, &spawn, count, error) || !mote_check_loops(sim, error))
        return false;
    if (sim->executor != mote_cpu_executor())
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a sim on a GPU cannot spawn the host's points");

    for (int i = 0; i < state->system->emitters.count; i++) {
        const emitter *from = &state->system->emitters.items[i];
        if (from->source)
            continue;
        if (from->file.columns && from->file.row_count == 0)
            return FAIL(
                error, MOTE_ERROR_ARGUMENT,
                "\"%s\" would spawn from a file that has no points; put `point: {count: 0}` first",
                state->system->info.name);

        sync_start(sim);
        if (!mote_reserve_rows(sim, state, (int64_t)state->points.count + count))
            return mote_check_growth(sim, error);

        sim->start.is_open = false;
        state->host_spawn = &spawn;
        bool has_spawned = mote_spawn_now(sim, state, i, count, error);
        state->host_spawn = NULL;
        return has_spawned;
    }
    return FAIL(
        error, MOTE_ERROR_ARGUMENT,
        "\"%s\" has only sub-emitters; to spawn its points, give it `point: {count: 0}` too",
        state->system->info.name);
}
