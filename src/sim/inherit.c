// Hot reload: copies the points of a running sim into a sim of the edited scene.
#include "mote/live.h"
#include "sim/sim.h"

#include <math.h>

// Safe values for attributes that the old points lack. Any other attribute may be set only at
// birth: a point with no `life`, for one, would never die.
static const struct {
    const char *column;
    float value;
} stand_ins[] = {{"Cd.r", 1},   {"Cd.g", 1}, {"Cd.b", 1}, {"Cd.a", 1},
                 {"pscale", 1}, {"mass", 1}, {"age", 0}};

static const float *stand_in_for(const char *column) {
    for (int i = 0; i < COUNT_OF(stand_ins); i++)
        if (same_text(stand_ins[i].column, column))
            return &stand_ins[i].value;
    return NULL;
}

static int64_t initial_count(const particle_system *system) {
    int64_t count = 0;
    for (int i = 0; i < system->emitters.count; i++)
        count += system->emitters.items[i].count;
    return count;
}

// Links take their rest shape from their points' first positions, so linked points are not
// inherited.
static bool can_inherit(const particle_system *heir, const particle_system *earlier) {
    if (heir->links.parts.point_count > 0 || heir->is_local != earlier->is_local ||
        initial_count(heir) != initial_count(earlier))
        return false;

    for (int i = 0; i < heir->info.column_count; i++) {
        int column = find_column(earlier, heir->info.columns[i]);
        if (column == NO_COLUMN ? !stand_in_for(heir->info.columns[i])
                                : earlier->info.column_types[column] != heir->info.column_types[i])
            return false;
    }
    return true;
}

// Searches the attributes, and the columns of the integrator and of trails.
static int find_kept_column(const particle_system *system, const char *name) {
    for (int i = 0; i < system->kept_columns; i++)
        if (same_text(system->identity.columns[i].name, name))
            return system->identity.columns[i].column;
    return NO_COLUMN;
}

static void copy_columns(system_state *heir, const system_state *earlier, int count) {
    const particle_system *system = heir->system;
    for (int i = 0; i < system->kept_columns; i++) {
        named_column own = system->identity.columns[i];
        int column = find_kept_column(earlier->system, own.name);
        if (column != NO_COLUMN) {
            memcpy(heir->columns[own.column], earlier->columns[column], count * sizeof(uint32_t));
            continue;
        }

        float value = own.column < system->info.column_count ? *stand_in_for(own.name) : 0;
        for (int row = 0; row < count; row++)
            ((float *)heir->columns[own.column])[row] = value;
    }
}

static int count_colliders(const mote_effect *effect, const particle_system *system) {
    int count = 0;
    for (int i = 0; i < effect->colliders.count; i++)
        count += &effect->systems[effect->colliders.items[i]->system] == system;
    return count;
}

// `stuck` holds a collider's index, and a point whose index is stale would pass through them all.
static void unstick(system_state *group) {
    int column = find_column(group->system, "stuck");
    if (column != NO_COLUMN)
        memset(group->columns[column], 0, group->points.count * sizeof(int32_t));
}

static void take_over(mote_sim *sim, system_state *heir, const system_state *earlier) {
    int count = MIN(earlier->points.count, heir->capacity);
    copy_columns(heir, earlier, count);

    heir->points.count = count;
    heir->points.births = earlier->points.births;
    heir->points.dropped = (uint64_t)(earlier->points.count - count);
    heir->points.event_count = 0;
    heir->next_id = earlier->next_id;
    for (int i = 0; i < MIN(heir->system->emitters.count, earlier->system->emitters.count); i++) {
        heir->emitters[i].owed = earlier->emitters[i].owed;
        heir->emitters[i].born = earlier->emitters[i].born;
        heir->emitters[i].waiting = 0;
    }
    mote_remember_positions(sim, heir, 0);
}

static bool check_pair(const mote_sim *sim, const mote_sim *earlier, mote_error *error) {
    if (!sim || !earlier || sim == earlier)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "inheriting takes two sims");
    if (sim->steps > 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a sim that has moved on cannot inherit");
    return true;
}

int mote_sim_inherit(mote_sim *sim, const mote_sim *earlier, mote_error *error) {
    if (!check_pair(sim, earlier, error))
        return -1;

    sync_particles(earlier);
    mote_begin_edit(sim);

    int heirs = 0;
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        system_state *heir = &sim->systems[i];
        int match = mote_effect_find_system(earlier->effect, heir->system->info.name, NULL);
        if (match >= 0 && can_inherit(heir->system, earlier->systems[match].system)) {
            const system_state *from = &earlier->systems[match];
            take_over(sim, heir, from);
            if (count_colliders(sim->effect, heir->system) !=
                count_colliders(earlier->effect, from->system))
                unstick(heir);
            heirs++;
        }
    }

    if (heirs > 0) {
        sim->steps = llround(mote_sim_time(earlier) * sim->effect->info.step_rate);
        sim->motion = earlier->motion;
        sim->motion.goal_step += (double)(sim->steps - earlier->steps);
        mote_remember_inputs(sim);
    }
    sim->executor->show(sim, 1.0f);
    return heirs;
}
