// mote_sim_spawn: adds points from the host's arrays.
#include "sim/sim.h"

typedef struct spawn {
    const mote_spawn_column *columns;
    int column_count;
} spawn;

static uint32_t word_at(const mote_spawn_column *column, int point) {
    uint32_t word;
    memcpy(&word, (const char *)column->values + (size_t)point * column->stride, sizeof word);
    return word;
}

static bool check_column(const mote_sim *sim, const system_state *group,
                         const mote_spawn_column *column, int count, mote_error *error) {
    int index = mote_find_writable_column(sim, group, column->name, error);
    if (index == NO_COLUMN)
        return false;
    if (!column->values && count > 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the values of %s are NULL", column->name);

    for (int i = 0; group->system->info.column_types[index] == SCALAR_FLOAT && i < count; i++)
        if (!isfinite(float_of_bits(word_at(column, i))))
            return FAIL(error, MOTE_ERROR_ARGUMENT, "%s of point %d is not finite", column->name,
                        i);
    return true;
}

static bool check_columns(const mote_sim *sim, const system_state *group, const spawn *given,
                          int count, mote_error *error) {
    if (count < 0 || given->column_count < 0 || (given->column_count > 0 && !given->columns))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a count is below 0, or the columns are NULL");

    for (int i = 0; i < given->column_count; i++) {
        if (!check_column(sim, group, &given->columns[i], count, error))
            return false;
        for (int k = 0; k < i; k++)
            if (same_text(given->columns[k].name, given->columns[i].name))
                return FAIL(error, MOTE_ERROR_ARGUMENT, "%s is given twice",
                            given->columns[i].name);
    }
    return true;
}

void mote_take_spawned(const system_state *group, int first) {
    for (int i = 0; i < group->given->column_count; i++) {
        const mote_spawn_column *from = &group->given->columns[i];
        int index = find_column(group->system, from->name);
        uint32_t *rows = (uint32_t *)group->columns[index] + first;
        for (int k = 0; k < group->points.count - first; k++)
            rows[k] = word_at(from, k);
    }
}

bool mote_sim_spawn(mote_sim *sim, const char *system, int count, const mote_spawn_column *columns,
                    int column_count, mote_error *error) {
    spawn given = {columns, column_count};
    system_state *group = mote_find_system_state(sim, system, error);
    if (!group || !check_columns(sim, group, &given, count, error) || !mote_check_loops(sim, error))
        return false;
    if (sim->executor != mote_cpu_executor())
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a sim on a GPU cannot spawn the host's points");

    for (int i = 0; i < group->system->emitters.count; i++) {
        const emitter *from = &group->system->emitters.items[i];
        if (from->source)
            continue;
        if (from->file.columns && from->file.row_count == 0)
            return FAIL(
                error, MOTE_ERROR_ARGUMENT,
                "\"%s\" would spawn from a file that has no points; put `point: {count: 0}` first",
                group->system->info.name);

        group->given = &given;
        bool has_spawned = mote_bear_now(sim, group, i, count, error);
        group->given = NULL;
        return has_spawned;
    }
    return FAIL(
        error, MOTE_ERROR_ARGUMENT,
        "\"%s\" has only sub-emitters; to spawn its points, give it `point: {count: 0}` too",
        group->system->info.name);
}
