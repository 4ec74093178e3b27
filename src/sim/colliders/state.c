// Creates a sim's lists of colliders, and takes them through steps, shifts and reloads.
#include "sim/colliders/state.h"

#include "math/components.h"

// A point's path curves as a turning collider sees it. So the substep is cut into slices, in each
// of which no collider turns by more than this, and the path is nearly straight.
#define SLICE_ANGLE (MOTE_PI / 6)
#define MAX_SLICES 256

static bool create_lists(mote_sim *sim, int system, int world_capacity) {
    const system_colliders *own = &sim->effect->systems[system].colliders;
    system_lists *lists = &sim->colliders->lists[system];
    return (!own->has_list || mote_create_collider_list(&sim->memory, own->count, &lists->scene)) &&
           (!own->has_world ||
            mote_create_collider_list(&sim->memory, world_capacity, &lists->world));
}

static bool follow(mote_sim *sim, mote_colliders *set, followed_collider *slots) {
    followed_set *world = &sim->colliders->world;
    *world = (followed_set){.set = set,
                            .slots = slots,
                            .goal_step = (double)-sim->effect->warm_steps,
                            .is_stale = true};
    if (slots)
        memset(slots, 0, set->slots_used * sizeof *slots);
    memcpy(world->origin, set->origin, sizeof world->origin);
    return world->slots != NULL;
}

bool mote_create_colliders(mote_sim *sim, mote_colliders *set) {
    const mote_effect *effect = sim->effect;
    bool has_world = false;
    for (int i = 0; i < effect->info.system_count; i++)
        has_world |= effect->systems[i].colliders.has_world;
    if (!has_world && effect->colliders.count == 0)
        return true;

    collider_state *state = sim->colliders = NEW(&sim->memory, collider_state);
    if (!state)
        return false;

    state->colliders = NEW_ARRAY(&sim->memory, collider_progress, effect->colliders.count);
    state->lists = NEW_ARRAY(&sim->memory, system_lists, effect->info.system_count);
    state->eased = NEW_ARRAY(&sim->memory, eased_input, effect->interpolated_inputs.count);
    if (!state->colliders || !state->lists || !state->eased ||
        (set && has_world &&
         !follow(sim, set, NEW_ARRAY(&sim->memory, followed_collider, set->desc.max_colliders))))
        return false;

    for (int i = 0; i < effect->info.system_count; i++)
        if (!create_lists(sim, i, set ? set->desc.max_colliders : 0))
            return false;
    return true;
}

void mote_reset_colliders(mote_sim *sim) {
    collider_state *state = sim->colliders;
    if (!state)
        return;

    memset(state->colliders, 0, sim->effect->colliders.count * sizeof *state->colliders);
    state->has_shifted = state->steps_after_shift = false;
    mote_reset_easing(sim);
    if (state->world.set)
        follow(sim, state->world.set, state->world.slots);
}

mote_colliders *mote_sim_collider_set(const mote_sim *sim) {
    return sim->colliders ? sim->colliders->world.set : NULL;
}

sim_table mote_collider_table(const mote_sim *sim, const table_source *which) {
    const mote_colliders *set = sim->colliders->world.set;
    if (which->column == TABLE_WORLD_SHAPES)
        return set ? (sim_table){set->shapes, set->shape_words, used_shape_words(set),
                                 set->shapes_version}
                   : (sim_table){0};

    const system_lists *lists = &sim->colliders->lists[which->system];
    const collider_list *list = which->column == TABLE_WORLD ? &lists->world : &lists->scene;
    return (sim_table){list->words, list->word_count, list->word_count, list->version};
}

// Steps

void mote_plan_colliders_motion(mote_sim *sim, double steps, bool is_frame) {
    mote_plan_easing(sim, is_frame ? steps : 0);

    const mote_colliders *set = mote_sim_collider_set(sim);
    if (!set || sim->colliders->world.planned_version == set->version)
        return;

    sim->colliders->world.planned_version = set->version;
    sim->colliders->world.goal_step = (double)sim->steps + steps;
}

void mote_step_colliders(mote_sim *sim) {
    collider_state *state = sim->colliders;
    if (!state)
        return;

    state->steps_after_shift = state->has_shifted;
    state->has_shifted = false;
    mote_begin_eased_step(sim);
    if (state->world.set)
        mote_follow_set(sim);
}

void mote_place_colliders(mote_sim *sim, const system_state *state) {
    const system_colliders *own = &state->system->colliders;
    bool resizes = false;
    float turn = own->count > 0 ? mote_place_scene_colliders(sim, state, &resizes) : 0;
    if (own->has_world && sim->colliders->world.set)
        mote_place_world_colliders(sim, state);

    if (own->slices_input) {
        const system_lists *lists = &sim->colliders->lists[state - sim->systems];
        turn = MAX(MAX(lists->scene.widest_turn, lists->world.widest_turn), turn);
        sim->inputs[own->slices_input] =
            (uint32_t)ceilf(mote_clamp(turn / SLICE_ANGLE - 0.01f, 1, MAX_SLICES));
        bool is_general = own->is_general || resizes || sim->inputs[own->slices_input] > 1;
        sim->inputs[own->general_flag] = is_general ? UINT32_MAX : 0;
    }

    if (own->shift_flag) {
        bool has_shifted = sim->colliders->steps_after_shift && substep_in_step(sim, state) == 0 &&
                           is_shifted(state->system);
        sim->inputs[own->shift_flag] = has_shifted ? UINT32_MAX : 0;
    }
}

// The host's colliders keep their speed through a step.
float mote_fastest_surface(mote_sim *sim, const system_state *state) {
    float travel = mote_scene_travel(sim, state);
    if (state->system->colliders.has_world && sim->colliders->world.set &&
        substep_in_step(sim, state) == 0)
        travel = fmaxf(travel, mote_world_travel(sim, state));
    return travel / (float)sim->now.length;
}

// Shifts

// Each sim of a set gives it the same new origin, so the set moves once.
void mote_shift_colliders(mote_sim *sim, mote_vec3 origin) {
    collider_state *state = sim->colliders;
    if (!state)
        return;

    state->has_shifted = true;
    state->world.is_stale = true;
    for (int axis = 0; state->world.set && axis < 3; axis++)
        state->world.set->origin[axis] = state->world.origin[axis] += component_of(origin, axis);
}

// Reloads

void mote_inherit_colliders(mote_sim *sim, const mote_sim *earlier) {
    const mote_colliders *set = mote_sim_collider_set(sim);
    if (sim->colliders && earlier->colliders)
        sim->colliders->has_shifted = earlier->colliders->has_shifted;
    if (!set || set != mote_sim_collider_set(earlier))
        return;

    followed_set *world = &sim->colliders->world;
    memcpy(world->slots, earlier->colliders->world.slots, set->slots_used * sizeof *world->slots);
    memcpy(world->origin, earlier->colliders->world.origin, sizeof world->origin);
    world->goal_step = (double)sim->steps;
    world->is_stale = true;
}

// The number of the collider of this name and shape; 0 if the system has none.
static int32_t find_number(const mote_effect *effect, const system_colliders *own,
                           const collider *wanted) {
    for (int i = own->first; i < own->first + own->count; i++)
        if (same_text(effect->colliders.items[i]->name, wanted->name) &&
            effect->colliders.items[i]->shape.kind == wanted->shape.kind)
            return effect->colliders.items[i]->number;
    return 0;
}

// A point whose collider has gone comes free, or else it would pass through all the others.
void mote_renumber_stuck(const mote_sim *sim, system_state *state, const mote_sim *earlier,
                         const system_state *earlier_state) {
    int column = find_column(state->system, "stuck");
    if (column == NO_COLUMN)
        return;

    const system_colliders *own = &state->system->colliders;
    const system_colliders *old = &earlier_state->system->colliders;
    int32_t numbers[MAX_COLLIDERS];
    for (int i = 0; i < old->count; i++)
        numbers[i] =
            find_number(sim->effect, own, earlier->effect->colliders.items[old->first + i]);

    bool keeps_set = own->has_world && mote_sim_collider_set(sim) == mote_sim_collider_set(earlier);
    int32_t *stuck = state->columns[column];
    for (int row = 0; row < state->points.count; row++) {
        if (stuck[row] >= 1 && stuck[row] <= old->count)
            stuck[row] = numbers[stuck[row] - 1];
        else if (stuck[row] < 1 << ID_INDEX_BITS || !keeps_set)
            stuck[row] = 0;
    }
}
