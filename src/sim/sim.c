// Creates, restarts and destroys sims.
#include "sim/colliders.h"
#include "sim/storage.h"

#include "base/context.h"

static bool is_odd_prime(int number) {
    for (int factor = 2; factor <= number / factor; factor++)
        if (number % factor == 0)
            return false;
    return number > 2;
}

// Point files are often periodic, like a grid's rows or a scanner's 32 beams, so the stride is
// prime.
static int thinning_for(const particle_system *system, int most_points) {
    int stride = system->expected_points / most_points;
    if (system->uses_rows || stride < 2)
        return 1;

    while (!is_odd_prime(stride))
        stride++;
    return stride;
}

static bool create_systems(mote_sim *sim, int most_points) {
    const mote_effect *effect = sim->effect;
    sim->systems = NEW_ARRAY(&sim->memory, system_state, effect->info.system_count);
    if (!sim->systems)
        return false;

    for (int i = 0; i < effect->info.system_count; i++) {
        system_state *state = &sim->systems[i];
        const particle_system *system = &effect->systems[i];
        state->system = system;
        state->thinning = thinning_for(system, most_points);
        state->capacity = system->first_capacity;
        if (state->thinning > 1)
            state->capacity = state->capacity / state->thinning + 2 * system->emitters.count;
    }

    mote_review_capacities(sim);
    if (!mote_check_memory(sim, sim->memory.error))
        return false;

    for (int i = 0; i < effect->info.system_count; i++) {
        system_state *state = &sim->systems[i];
        if (!mote_create_storage(sim, state))
            return false;
        mote_reset_emitters(state);
    }
    return true;
}

// Leaves the sim without points.
static mote_sim *create(const mote_effect *effect, const uint32_t *inputs, mote_error *error) {
    arena memory = {.context = effect->context, .error = error, .block_size = SIM_BLOCK_SIZE};
    mote_sim *sim = NEW(&memory, mote_sim);
    uint32_t *own_inputs = NEW_ARRAY(&memory, uint32_t, effect->inputs.count);
    vm_table *tables = NEW_ARRAY(&memory, vm_table, FIRST_TABLE + effect->tables.count);
    if (!sim || !own_inputs || !tables ||
        !mote_reserve_scratch(effect->context, ROUND_UP(effect->scratch_size, MEMORY_ALIGNMENT) +
                                                   effect->pool_size)) {
        mote_arena_release(&memory);
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    memcpy(own_inputs, inputs, effect->inputs.count * sizeof *inputs);
    *sim = (mote_sim){.effect = effect, .memory = memory, .inputs = own_inputs, .tables = tables};
    sim->context = effect->context;
    sim->executor = mote_cpu_executor();
    sim->steps = -effect->warm_steps;
    sim->motion = mote_motion_at_origin();
    return sim;
}

static mote_sim *start(mote_sim *sim, sim_pose at, mote_colliders *set, int most_points,
                       mote_error *error) {
    if (mote_sim_teleport(sim, at.position, at.rotation, error) &&
        create_systems(sim, most_points) && mote_create_colliders(sim, set) &&
        mote_start(sim, error)) {
        sim->memory.error = NULL;
        return sim;
    }

    mote_sim_destroy(sim);
    return NULL;
}

static bool check_desc(const mote_effect *effect, const mote_sim_desc *desc, mote_error *error) {
    if (!effect)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the effect is NULL");
    if (desc->seed < MOTE_SCENE_SEED || desc->seed > UINT32_MAX)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a seed must be from 0 to %lu",
                    (unsigned long)UINT32_MAX);
    if (desc->max_catch_up < 0 || (desc->max_catch_up == 0 && !(desc->max_catch_up_seconds > 0)))
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "max_catch_up must be at least 1, or 0 with max_catch_up_seconds above 0");
    if (desc->scale != 0 && !(desc->scale >= MIN_SCALE && desc->scale <= MAX_SCALE))
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "a scale must be from %g to %g, not %g; for a reflection, set `mirrored`",
                    MIN_SCALE, MAX_SCALE, desc->scale);
    return mote_read_pose(desc->position, desc->rotation, &(sim_pose){0}, error);
}

static mote_clock make_clock(const mote_sim_desc *desc, double step_rate) {
    if (desc->max_catch_up > 0)
        return mote_clock_make(1 / step_rate, desc->max_catch_up);

    double steps = ceil(desc->max_catch_up_seconds * step_rate);
    return mote_clock_make(1 / step_rate, (int)fmin(fmax(steps, 1), INT32_MAX));
}

static void apply_desc(mote_sim *sim, const mote_sim_desc *desc) {
    const mote_effect *effect = sim->effect;
    sim->inputs[INPUT_SEED] = desc->seed == MOTE_SCENE_SEED ? effect->seed : (uint32_t)desc->seed;
    sim->clock = make_clock(desc, effect->info.step_rate);
    set_scale(sim, desc->scale == 0 ? 1 : desc->scale, desc->mirrored, 1);
    sim->motion.is_posed = sim_scale(sim).x != 1;
}

static const mote_sim_desc default_desc = {
    .size = sizeof(mote_sim_desc),
    .seed = MOTE_SCENE_SEED,
    .rotation = {0, 0, 0, 1},
    .max_catch_up_seconds = 0.25,
    .scale = 1,
};

void mote_sim_desc_init(mote_sim_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

mote_sim *mote_sim_create_on(const executor *backend, void *device, const mote_effect *effect,
                             const mote_sim_desc *desc, mote_error *error) {
    mote_sim_desc wanted = default_desc;
    if (!mote_read_desc(&wanted, desc, error) || !check_desc(effect, &wanted, error))
        return NULL;

    mote_sim *sim = create(effect, effect->inputs.items, error);
    if (!sim)
        return NULL;

    sim->executor = backend;
    sim->device = device;
    sim->interpolates = wanted.interpolate;
    sim->given_colliders = wanted.colliders;
    apply_desc(sim, &wanted);
    return start(sim, (sim_pose){wanted.position, wanted.rotation}, wanted.colliders, MAX_POINTS,
                 error);
}

mote_sim *mote_sim_create(const mote_effect *effect, const mote_sim_desc *desc, mote_error *error) {
    return mote_sim_create_on(mote_cpu_executor(), NULL, effect, desc, error);
}

mote_sim *mote_sim_create_thinned(const mote_sim *like, int points, mote_error *error) {
    mote_sim *sim = create(like->effect, like->inputs, error);
    if (!sim)
        return NULL;

    sim->is_quiet = true;
    sim->motion.is_posed = sim_scale(sim).x != 1;
    return start(sim, like->motion.goal, mote_sim_collider_set(like), points, error);
}

// The first points wait until they are needed, as the host may yet set parameters.
bool mote_sim_restart(mote_sim *sim, const mote_sim_desc *desc, mote_error *error) {
    mote_sim_desc wanted = default_desc;
    if (!sim)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");
    if (!mote_read_desc(&wanted, desc, error) || !check_desc(sim->effect, &wanted, error))
        return false;
    if ((wanted.interpolate && !sim->interpolates) ||
        (wanted.colliders && wanted.colliders != sim->given_colliders))
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "a restart cannot change a sim's `interpolate` or `colliders`");

    memcpy(sim->inputs, sim->effect->inputs.items, sim->effect->inputs.count * sizeof *sim->inputs);
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        sim->systems[i].grows = sim->effect->systems[i].info.grows;
        sim->systems[i].is_unbounded = false;
    }
    sim->steps = 0;
    sim->endless_loop = NULL;
    sim->motion = mote_motion_at_origin();
    sim->start.is_open = sim->start.has_points && !sim->start.is_held;
    sim->start.is_stale = true;
    apply_desc(sim, &wanted);
    mote_reset_colliders(sim);
    mote_forget_own_tables(sim);
    bool is_placed = mote_sim_teleport(sim, wanted.position, wanted.rotation, error);
    if (sim->start.is_held)
        sync_start(sim);
    return is_placed;
}

void mote_sim_destroy(mote_sim *sim) {
    if (!sim)
        return;

    if (sim->executor->destroy)
        sim->executor->destroy(sim);
    for (int i = 0; sim->systems && i < sim->effect->info.system_count; i++) {
        mote_destroy_solvers(&sim->systems[i]);
        mote_destroy_storage(sim, &sim->systems[i]);
    }
    mote_release_sums(sim);
    mote_arena_release(&sim->memory);
}
