// Hot reload: copies the points of a running sim into a sim of the edited scene.
#include "effect/solver.h"
#include "mote/live.h"
#include "sim/colliders.h"
#include "sim/storage.h"

#include <math.h>

// Safe values for attributes that the old points lack. Any other attribute may be set only at
// birth: a point with no `life`, for one, would never die.
static const struct {
    const char *column;
    float value;
} defaults[] = {{"Cd.r", 1},   {"Cd.g", 1}, {"Cd.b", 1}, {"Cd.a", 1},
                {"pscale", 1}, {"mass", 1}, {"age", 0}};

static const float *default_for(const char *column) {
    for (int i = 0; i < COUNT_OF(defaults); i++)
        if (same_text(defaults[i].column, column))
            return &defaults[i].value;
    return NULL;
}

static int64_t initial_count(const particle_system *system) {
    int64_t count = 0;
    for (int i = 0; i < system->emitters.count; i++)
        count += system->emitters.items[i].count;
    return count;
}

static bool has_same_grid(const mote_system_info *a, const mote_system_info *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the same bits, and no padding
    return a->grid && b->grid ? memcmp(a->grid, b->grid, offsetof(mote_grid_info, wrap)) == 0
                              : a->grid == b->grid;
}

// Links take their rest shape from their points' first positions, so linked points are not
// inherited.
static bool can_inherit(const particle_system *successor, const particle_system *earlier) {
    if (successor->links.parts.point_count > 0 || successor->is_local != earlier->is_local ||
        initial_count(successor) != initial_count(earlier) ||
        !has_same_grid(&successor->info, &earlier->info))
        return false;

    for (int i = 0; i < successor->info.column_count; i++) {
        int column = find_column(earlier, successor->info.columns[i]);
        if (column == NO_COLUMN
                ? !default_for(successor->info.columns[i])
                : earlier->info.column_types[column] != successor->info.column_types[i])
            return false;
    }
    return true;
}

static void copy_columns(system_state *successor, const system_state *earlier, int count) {
    const particle_system *system = successor->system;
    for (int i = 0; i < system->state_columns; i++) {
        named_column named = system->identity.columns[i];
        int column = find_state_column(earlier->system, named.name);
        if (column != NO_COLUMN) {
            memcpy(successor->columns[named.column], earlier->columns[column],
                   count * sizeof(uint32_t));
            continue;
        }

        float value = named.column < system->info.column_count ? *default_for(named.name) : 0;
        for (int row = 0; row < count; row++)
            ((float *)successor->columns[named.column])[row] = value;
    }
}

static void copy_if_both_have(system_state *successor, int to, const system_state *earlier,
                              int from, int count) {
    for (int k = 0; to != NO_COLUMN && from != NO_COLUMN && k < count; k++)
        memcpy(successor->columns[to + k], earlier->columns[from + k],
               successor->points.count * sizeof(uint32_t));
}

static void copy_display_columns(system_state *successor, const system_state *earlier) {
    mote_reset_headings(successor, 0);
    mote_reset_strands(successor);
    copy_if_both_have(successor, successor->system->heading_column, earlier,
                      earlier->system->heading_column, 3);
    copy_if_both_have(successor, successor->system->motion_column, earlier,
                      earlier->system->motion_column, MOTION_SIZE);
    copy_if_both_have(successor, successor->system->strand_column, earlier,
                      earlier->system->strand_column, 1);
    copy_if_both_have(successor, successor->system->events.jumps_column, earlier,
                      earlier->system->events.jumps_column, JUMPS_SIZE);
}

static void inherit_points(mote_sim *sim, system_state *successor, const system_state *earlier) {
    int count = MIN(earlier->points.count, successor->capacity);
    copy_columns(successor, earlier, count);

    successor->points.count = count;
    successor->row_moves++;
    successor->points.births = earlier->points.births;
    successor->points.dropped = (uint64_t)(earlier->points.count - count);
    successor->points.event_count = 0;
    successor->next_id = earlier->next_id;
    for (int i = 0; i < MIN(successor->system->emitters.count, earlier->system->emitters.count);
         i++) {
        successor->emitters[i].spawn_remainder = earlier->emitters[i].spawn_remainder;
        successor->emitters[i].born = earlier->emitters[i].born;
        successor->emitters[i].strand = earlier->emitters[i].strand;
        successor->emitters[i].waiting = 0;
    }
    copy_display_columns(successor, earlier);
    mote_save_previous(sim, successor, 0, 0);
}

static bool check_pair(const mote_sim *sim, const mote_sim *earlier, mote_error *error) {
    if (!sim || !earlier || sim == earlier)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "inheriting takes two sims");
    if (sim->steps > 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a sim that has advanced cannot inherit");
    return true;
}

// The system of `earlier` whose points the successor can take, or NULL.
static const system_state *find_predecessor(const system_state *successor,
                                            const mote_sim *earlier) {
    int match = mote_effect_find_system(earlier->effect, successor->system->info.name, NULL);
    bool is_fit = match >= 0 && can_inherit(successor->system, earlier->systems[match].system);
    return is_fit ? &earlier->systems[match] : NULL;
}

static bool inherit_solvers(const system_state *successor, const system_state *earlier,
                            mote_error *error) {
    for (int i = 0; i < successor->system->solvers.count; i++) {
        const solver_kind *kind = successor->system->solvers.items[i]->kind;
        for (int k = 0; kind->inherit && k < earlier->system->solvers.count; k++)
            if (earlier->system->solvers.items[k]->kind == kind &&
                !kind->inherit(successor->solvers[i].data, earlier->solvers[k].data, error))
                return false;
    }
    return true;
}

// Does all that can fail, before any point is replaced.
static bool prepare(mote_sim *sim, const mote_sim *earlier, mote_error *error) {
    bool ok = true;
    for (int i = 0; ok && i < sim->effect->info.system_count; i++) {
        system_state *successor = &sim->systems[i];
        const system_state *from = find_predecessor(successor, earlier);
        if (!from)
            continue;

        mote_unbound_system(sim, successor);
        ok = mote_reserve_rows(sim, successor, from->points.count) &&
             inherit_solvers(successor, from, error);
    }
    if (!ok)
        sim->executor->show(sim, sim->blend);
    return mote_check_growth(sim, error) && ok;
}

int mote_sim_inherit(mote_sim *sim, const mote_sim *earlier, mote_error *error) {
    if (!check_pair(sim, earlier, error) || !fetch_particles(earlier, error) ||
        !mote_begin_edit(sim, error) || !prepare(sim, earlier, error))
        return -1;

    int inherited = 0;
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        system_state *successor = &sim->systems[i];
        const system_state *from = find_predecessor(successor, earlier);
        if (from) {
            inherit_points(sim, successor, from);
            mote_renumber_stuck(sim, successor, earlier, from);
            mote_set_extra_substeps(sim, successor, from->extra_substeps);
            successor->borne_gravity = from->borne_gravity;
            successor->spawned_depth = from->spawned_depth;
            inherited++;
        }
    }

    if (inherited > 0) {
        sim->steps = llround(mote_sim_time(earlier) * sim->effect->info.step_rate);
        sim->motion = earlier->motion;
        memcpy(sim->inputs + INPUT_SCALE_X, earlier->inputs + INPUT_SCALE_X,
               2 * sizeof *sim->inputs);
        mote_forget_legs(&sim->motion);
        mote_shift_inputs(sim, mote_vec3_sub(scene_origin(sim), scene_origin(earlier)));
        sim->start.is_open = false;
        mote_save_previous_inputs(sim);
        mote_inherit_colliders(sim, earlier);
    }
    sim->executor->show(sim, 1.0f);
    return inherited;
}
