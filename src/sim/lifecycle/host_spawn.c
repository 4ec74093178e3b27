// Adds points when the host says: from its arrays, or as a burst at a pose.
#include "sim/lifecycle/host_spawn.h"

#include "sim/storage.h"

static bool check_column(const mote_sim *sim, const system_state *state,
                         const mote_spawn_column *column, int count, mote_error *error) {
    int index = mote_find_writable_column(sim, state, column->name, error);
    if (index == NO_COLUMN)
        return false;
    if (!column->values && count > 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the values of %s are NULL", column->name);

    for (int i = 0; state->system->info.column_types[index] == SCALAR_FLOAT && i < count; i++)
        if (!isfinite(float_of_bits(host_value(column, i))))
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

static const mote_spawn_column *find_given(const host_spawn *spawn, const char *name) {
    for (int i = 0; i < spawn->column_count; i++)
        if (same_text(spawn->columns[i].name, name))
            return &spawn->columns[i];
    return NULL;
}

// A point starts by facing its velocity, and moving by it. Curves of size and opacity multiply the
// host's values, unless it gives their bases as well.
const mote_spawn_column *mote_find_host_values(const system_state *state, int column) {
    const particle_system *system = state->system;
    const int starts[] = {system->heading_column, system->motion_column};
    for (int i = 0; i < COUNT_OF(starts); i++)
        if (starts[i] != NO_COLUMN && column >= starts[i] && column < starts[i] + 3)
            column = COLUMN_VEL + column - starts[i];
    if (column >= system->info.column_count)
        return NULL;

    const char *name = system->info.columns[column];
    const mote_spawn_column *given = find_given(state->host_spawn, name);
    if (!given && same_text(name, "birth_pscale"))
        return find_given(state->host_spawn, "pscale");
    if (!given && same_text(name, "birth_opacity"))
        return find_given(state->host_spawn, "Cd.a");
    return given;
}

void mote_copy_host_columns(system_state *state, int first) {
    for (int column = 0; column < state->system->kept_columns; column++) {
        const mote_spawn_column *from = mote_find_host_values(state, column);
        for (int k = 0; from && k < state->points.count - first; k++)
            ((uint32_t *)state->columns[column])[first + k] = host_value(from, k);
    }
}

bool mote_sim_spawn(mote_sim *sim, const char *system, int count, const mote_spawn_column *columns,
                    int column_count, mote_error *error) {
    host_spawn spawn = {columns, column_count};
    system_state *state = mote_find_system_state(sim, system, error);
    if (!state || !check_columns(sim, state, &spawn, count, error) || !mote_check_loops(sim, error))
        return false;
    if (state->system->info.grid)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "\"%s\" is a grid, whose cells are fixed",
                    state->system->info.name);

    for (int i = 0; i < state->system->emitters.count; i++) {
        const emitter *from = &state->system->emitters.items[i];
        if (from->source)
            continue;
        if (from->file.columns && from->file.row_count == 0)
            return FAIL(
                error, MOTE_ERROR_ARGUMENT,
                "\"%s\" would spawn from a file that has no points; put `point: {count: 0}` first",
                state->system->info.name);

        // A device's count is not known here, so its executor makes any further room.
        sync_start(sim);
        mote_unbound_system(sim, state);
        int64_t present = sim->executor->read_back ? 0 : state->points.count;
        if (!mote_reserve_rows(sim, state, present + count))
            return mote_check_growth(sim, error);

        const mote_spawn_column *alphas = find_given(&spawn, "Cd.a");
        for (int k = 0; alphas && k < count; k++)
            state->is_faded |= float_of_bits(host_value(alphas, k)) < 1;

        const mote_spawn_column *P[] = {find_given(&spawn, "P.x"), find_given(&spawn, "P.y"),
                                        find_given(&spawn, "P.z")};
        mote_note_spawn(state, P, count);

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

static int burst_size(const particle_system *system, int index) {
    const emitter *from = &system->emitters.items[index];
    return from->source || system->info.grid ? 0 : MAX(from->count, from->schedule.burst);
}

static bool check_burst(const mote_sim *sim, mote_error *error) {
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");

    bool has_burst = false;
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        const particle_system *system = &sim->effect->systems[i];
        if (system->is_local || system->links.parts.point_count > 0)
            return FAIL(error, MOTE_ERROR_ARGUMENT,
                        "\"%s\" is in local space or has links, so a burst needs a sim of its own",
                        system->info.name);
        for (int k = 0; k < system->emitters.count; k++)
            has_burst |= burst_size(system, k) > 0;
    }
    return has_burst || FAIL(error, MOTE_ERROR_ARGUMENT, "no emitter has a `count` for a burst");
}

bool mote_sim_burst(mote_sim *sim, mote_vec3 position, mote_quat rotation, mote_error *error) {
    sim_pose pose;
    if (!check_burst(sim, error) || !mote_read_pose(position, rotation, &pose, error))
        return false;

    sync_start(sim);
    sim->start.is_open = false;
    sim_motion kept = sim->motion;
    sim->motion = (sim_motion){.goal = pose, .is_posed = true, .teleports = kept.teleports};

    bool ok = mote_check_loops(sim, error);
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        system_state *state = &sim->systems[i];
        for (int k = 0; ok && k < state->system->emitters.count; k++) {
            if (burst_size(state->system, k) == 0)
                continue;

            mote_unbound_system(sim, state);
            ok = mote_spawn_now(sim, state, k, burst_size(state->system, k), error);
        }
    }
    sim->motion = kept;
    return ok;
}
