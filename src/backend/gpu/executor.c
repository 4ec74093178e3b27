// The executor that keeps a sim's points on the device, and the public calls on its sims.
#include "backend/gpu/executor.h"

#include "base/simd/float_mode.h"
#include "sim/storage.h"

// A loop that was cut short fails the sim for as long as that is noted, and the device's failure
// for good. Anything else is reported once.
bool mote_gpu_check_sim(gpu_sim *device, mote_error *error) {
    if (device->failure.status == MOTE_ERROR_LIMIT && !device->sim->endless_loop)
        device->failure.status = MOTE_OK;
    if (!mote_gpu_check(device->heap.gl, error))
        return false;
    if (device->failure.status == MOTE_OK)
        return true;

    if (error)
        *error = device->failure;
    if (device->failure.status != MOTE_ERROR_LIMIT)
        device->failure.status = MOTE_OK;
    return false;
}

static bool lay_out(gpu_sim *device, mote_sim *sim, mote_error *error) {
    device->sim = sim;
    device->solves_on_host = device->heap.gl->solves_on_host;
    device->memory = (arena){.context = sim->effect->context, .error = error};
    device->heap.memory = &device->memory;
    if (!mote_gpu_reserve_first_room(device, error))
        return false;

    device->systems = NEW_ARRAY(&sim->memory, gpu_system, sim->effect->info.system_count);
    bool is_laid_out = device->systems && mote_gpu_lay_out(device, NULL);
    device->memory.error = NULL;
    return is_laid_out && (!mote_gpu_needs_host_copy(device) || mote_make_host_copy(sim, error));
}

static bool enter(mote_sim *sim, mote_error *error) {
    gpu_sim *device = sim->device;
    if (!mote_gpu_enter(device->heap.gl, &device->scope, error))
        return false;

    if (!device->sim && !lay_out(device, sim, error)) {
        mote_gpu_leave(&device->scope);
        return false;
    }

    mote_gpu_work_on_device(device);
    device->is_stepping = true;
    return true;
}

static bool leave(mote_sim *sim, mote_error *error) {
    gpu_sim *device = sim->device;
    mote_gpu_work_on_device(device);
    device->is_stepping = false;
    mote_gpu_resolve_laps(device, false);
    mote_gpu_leave(&device->scope);
    return mote_gpu_check_sim(device, error);
}

static gpu_sim *on_device(const mote_sim *sim) {
    mote_gpu_work_on_device(sim->device);
    return sim->device;
}

static void clear_events(mote_sim *sim, system_state *state) {
    if (state->system->max_events > 0)
        mote_gpu_fill(&on_device(sim)->heap, COUNTER(system_of(sim, state), event_count), 0, 1);
    system_of(sim, state)->bounds.events = 0;
}

static void begin_step(mote_sim *sim, system_state *state) {
    const gpu_system *system = system_of(sim, state);
    if (state == sim->systems)
        mote_gpu_poll_counts(on_device(sim));
    mote_gpu_copy_rows(on_device(sim), system->previous, COUNTER(system, rows));
}

static void order_rows(mote_sim *sim, system_state *state) {
    if (!mote_gpu_orders_on_host(system_of(sim, state)))
        return;

    mote_gpu_work_on_host(sim->device, system_of(sim, state));
    mote_cpu_executor()->order_rows(sim, state);
}

// With the count go the rows that it has reached in a file.
static void restart_births(mote_sim *sim, system_state *state) {
    const gpu_system *system = system_of(sim, state);
    for (int i = 0; i < state->system->emitters.count; i++)
        mote_gpu_fill(&((gpu_sim *)sim->device)->heap, EMITTER_COUNTER(&system->emitters[i], born),
                      0, offsetof(gpu_emitter_counters, waiting) / 4);
}

// On the device, the removal of the dead has already emptied the range of newborn rows.
static void begin_births(mote_sim *sim, system_state *state) {
    system_of(sim, state)->may_have_newborn = false;
}

static void build_pyramid(gpu_sim *device, const system_state *state, int index) {
    const emitter *from = &state->system->emitters.items[index];
    gpu_system *grid = &device->systems[from->grid];
    mote_gpu_run_stage(device, grid, &from->pyramid, COUNTER(grid, rows));
}

static void spawn(mote_sim *sim, system_state *state, int index, spawn_batch births) {
    gpu_system *system = system_of(sim, state);
    if (births.count == 0 || (state->host_spawn && !mote_gpu_compile_host_spawning(sim->device)))
        return;

    system->may_have_newborn = true;
    if (system->spawns_on_host) {
        mote_gpu_work_on_host(sim->device, system);
        mote_cpu_executor()->spawn(sim, state, index, births);
    } else {
        build_pyramid(sim->device, state, index);
        mote_gpu_spawn(sim->device, system, index, births);
    }
}

static void spawn_children(mote_sim *sim, system_state *state, int index) {
    gpu_system *system = system_of(sim, state);
    system->may_have_newborn = true;
    if (system->spawns_on_host) {
        mote_gpu_work_on_host(sim->device, system);
        mote_cpu_executor()->spawn_children(sim, state, index);
    } else {
        build_pyramid(sim->device, state, index);
        mote_gpu_spawn_children(sim->device, system, index);
    }
}

static void give_first_look(mote_sim *sim, system_state *state) {
    gpu_system *system = system_of(sim, state);
    if (system->may_have_newborn)
        mote_gpu_run_stage(sim->device, system, &state->system->first_look,
                           COUNTER(system, newborn));
}

static void init_newborn(mote_sim *sim, system_state *state) {
    gpu_system *system = system_of(sim, state);
    if (!system->may_have_newborn)
        return;

    mote_gpu_run_stage(sim->device, system, &state->system->prime, COUNTER(system, newborn));
    mote_gpu_copy_rows(on_device(sim), system->previous, COUNTER(system, newborn));
}

static void emit_dead_at_birth_events(mote_sim *sim, system_state *state) {
    mote_gpu_emit_dead_at_birth_events(sim->device, system_of(sim, state));
}

static void run_step(mote_sim *sim, system_state *state) {
    gpu_system *system = system_of(sim, state);
    if (system->starts.count > 0)
        mote_gpu_copy_rows(on_device(sim), system->starts, COUNTER(system, rows));
    mote_gpu_run_stage(sim->device, system, &state->system->step, COUNTER(system, rows));

    gpu_pairs previous = system->previous;
    if (system->may_have_newborn && previous.count > FIRST_LOOK)
        mote_gpu_copy_rows(
            on_device(sim),
            (gpu_pairs){previous.table + 2 * FIRST_LOOK, previous.count - FIRST_LOOK},
            COUNTER(system, newborn));
}

static void emit_step_events(mote_sim *sim, system_state *state) {
    mote_gpu_emit_step_events(sim->device, system_of(sim, state));
}

static void remove_dead(mote_sim *sim, system_state *state) {
    mote_gpu_remove_dead(on_device(sim), system_of(sim, state));
}

static void measure(mote_sim *sim, system_state *state) {
    gpu_system *system = system_of(sim, state);
    mote_gpu_run_stage(sim->device, system, &state->system->measure, COUNTER(system, rows));
}

// A failure here is kept for the next call that can report one.
static bool enter_for_query(gpu_sim *device, gpu_scope *scope) {
    return mote_gpu_enter(device->heap.gl, scope, &device->failure);
}

static void show(mote_sim *sim, float blend) {
    gpu_sim *device = sim->device;
    gpu_scope scope;
    sim->blend = blend;
    if (!device->is_stepping && !enter_for_query(device, &scope))
        return;

    mote_gpu_work_on_device(device);
    for (int i = 0; i < sim->effect->info.system_count; i++)
        mote_gpu_show(device, &device->systems[i], blend);
    if (!device->is_stepping)
        mote_gpu_leave(&scope);
}

// Where the points cannot be read, showing none is better than showing stale ones.
static void show_nothing(const gpu_sim *device) {
    for (int i = 0; i < device->sim->effect->info.system_count; i++) {
        gpu_system *system = &device->systems[i];
        if (!system->current.on_device)
            continue;

        system->state->points.count = system->state->points.event_count = 0;
        system->current = (residency){.on_device = true};
    }
}

static bool is_on_host(const gpu_sim *device, bool with_rows) {
    for (int i = 0; device->systems && i < device->sim->effect->info.system_count; i++) {
        residency current = device->systems[i].current;
        if (!(with_rows ? current.rows_on_host : current.counts_on_host))
            return false;
    }
    return !with_rows || has_host_copy(device->sim);
}

static void fetch_all(gpu_sim *device, bool with_rows) {
    for (int i = 0; i < device->sim->effect->info.system_count; i++)
        mote_gpu_fetch(device, &device->systems[i], with_rows);
}

// The counts come first, so that solvers report before the host's copy replaces them.
static bool fetch(gpu_sim *device, bool with_rows, mote_error *error) {
    gpu_scope scope;
    if (!mote_gpu_enter(device->heap.gl, &scope, error))
        return false;

    fetch_all(device, false);
    bool has_room = !with_rows || mote_make_host_copy(device->sim, error);
    if (with_rows && has_room) {
        fetch_all(device, true);
        mote_gpu_finish_samples(device);
    }
    mote_gpu_resolve_laps(device, true);
    mote_gpu_leave(&scope);
    return has_room && mote_gpu_check(device->heap.gl, error);
}

static bool read_back(mote_sim *sim, bool with_rows, mote_error *error) {
    gpu_sim *device = sim->device;
    if (is_on_host(device, with_rows))
        return true;
    if (!fetch(device, with_rows, error ? error : &device->failure)) {
        show_nothing(device);
        return false;
    }

    float_mode host_mode = float_mode_enter();
    if (with_rows)
        mote_cpu_executor()->show(sim, sim->blend);
    float_mode_leave(host_mode);
    return true;
}

static void mark_dirty(mote_sim *sim) {
    gpu_sim *device = sim->device;
    for (int i = 0; i < sim->effect->info.system_count; i++)
        device->systems[i].current = (residency){.counts_on_host = true, .rows_on_host = true};

    gpu_scope scope;
    if (device->samples.count > 0 && enter_for_query(device, &scope)) {
        mote_gpu_forget_samples(device);
        mote_gpu_leave(&scope);
    }
}

static void destroy(mote_sim *sim) {
    gpu_sim *device = sim->device;
    gpu_scope scope;
    if (device->sim && enter_for_query(device, &scope)) {
        mote_gpu_resolve_laps(device, true);
        mote_gpu_forget_samples(device);
        mote_gpu_collect(device->heap.gl, device->poll, NULL, true);
        mote_gpu_leave(&scope);
    }

    mote_gpu_release(&device->heap);
    mote_arena_release(&device->memory);
    if (device->is_owned)
        mote_release(sim->effect->context, device);
}

static const executor gpu_executor = {
    .enter = enter,
    .leave = leave,
    .clear_events = clear_events,
    .begin_step = begin_step,
    .order_rows = order_rows,
    .restart_births = restart_births,
    .begin_births = begin_births,
    .spawn = spawn,
    .spawn_children = spawn_children,
    .give_first_look = give_first_look,
    .init_newborn = init_newborn,
    .emit_dead_at_birth_events = emit_dead_at_birth_events,
    .run_step = run_step,
    .emit_step_events = emit_step_events,
    .remove_dead = remove_dead,
    .count_points = mote_gpu_count_points,
    .measure = measure,
    .end_lap = mote_gpu_end_lap,
    .show = show,
    .read_back = read_back,
    .mark_dirty = mark_dirty,
    .find_sample = mote_gpu_find_sample,
    .follow_growth = mote_gpu_follow_growth,
    .destroy = destroy,
};

mote_sim *mote_gl_sim_create(mote_gl *gl, const mote_effect *effect, const mote_sim_desc *desc,
                             mote_error *error) {
    if (!gl || !effect) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the device or the effect is NULL");
        return NULL;
    }

    gpu_sim *device = mote_allocate_zeroed(effect->context, 1, sizeof *device);
    if (!device) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    device->heap.gl = gl;
    mote_sim *sim = mote_sim_create_on(&gpu_executor, device, effect, desc, error);
    device->is_owned = sim != NULL;
    if (!sim)
        mote_release(effect->context, device);
    return sim;
}

gpu_sim *mote_gpu_sim_of(const mote_sim *sim, mote_error *error) {
    sync_start(sim);
    if (sim && sim->executor == &gpu_executor)
        return sim->device;

    (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL, or not a GPU's");
    return NULL;
}

bool mote_gl_sim_finish(mote_sim *sim, mote_error *error) {
    gpu_sim *device = mote_gpu_sim_of(sim, error);
    if (!device)
        return false;

    sync_counts(sim);
    return mote_gpu_check_sim(device, error) && mote_check_loops(sim, error);
}

static const gpu_system *find_system(const mote_sim *sim, const char *name, mote_error *error) {
    const gpu_sim *device = mote_gpu_sim_of(sim, error);
    int index = device ? mote_effect_find_system(sim->effect, name, error) : -1;
    return index < 0 ? NULL : &device->systems[index];
}

int mote_gl_sim_count(mote_sim *sim, const char *system, mote_error *error) {
    const gpu_system *found = find_system(sim, system, error);
    return found && mote_gl_sim_finish(sim, error) ? found->state->points.count : -1;
}

const mote_gl_points *mote_gl_sim_points(const mote_sim *sim, const char *system) {
    const gpu_system *found = find_system(sim, system, NULL);
    return found ? &found->shown : NULL;
}

static mote_gl_range find_range(const mote_sim *sim, const char *system, const char *column,
                                bool is_shown) {
    const gpu_system *found = find_system(sim, system, NULL);
    int index = found && column ? find_column(found->state->system, column) : NO_COLUMN;
    if (index == NO_COLUMN)
        return (mote_gl_range){0};

    index = is_shown ? shown_column(sim, found->state->system, index) : index;
    return mote_gpu_range(&((const gpu_sim *)sim->device)->heap, found->columns[index],
                          found->state->capacity);
}

mote_gl_range mote_gl_sim_column(const mote_sim *sim, const char *system, const char *column) {
    return find_range(sim, system, column, false);
}

mote_gl_range mote_gl_sim_display_column(const mote_sim *sim, const char *system,
                                         const char *column) {
    return find_range(sim, system, column, true);
}
