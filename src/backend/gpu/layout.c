// Lays a sim out in its heap: columns, counters, tables and queues.
#include "backend/gpu/executor.h"
#include "device/shared_constants.h"
#include "sim/colliders.h"

static bool has_substeps(const particle_system *system) {
    return system->info.substeps > 1 || system->varying.inputs;
}

// The struct offsets and constants that the executor's shaders get as #defines.
static const shared_integer definitions[] = {
    {"BIRTHS", WORD_OFFSET(gpu_counters, births)},
    {"DROPPED", WORD_OFFSET(gpu_counters, dropped)},
    {"NON_FINITE", WORD_OFFSET(gpu_counters, non_finite)},
    {"DROPPED_EVENTS", WORD_OFFSET(gpu_counters, dropped_events)},
    {"SATURATED", WORD_OFFSET(gpu_counters, saturated)},
    {"ROWS", WORD_OFFSET(gpu_counters, rows)},
    {"NEWBORN", WORD_OFFSET(gpu_counters, newborn)},
    {"SPAWN_BATCH", WORD_OFFSET(gpu_counters, spawn_batch)},
    {"NEXT_ID", WORD_OFFSET(gpu_counters, next_id)},
    {"EVENT_COUNT", WORD_OFFSET(gpu_counters, event_count)},
    {"STUCK_LOOP", WORD_OFFSET(gpu_counters, stuck_loop)},

    {"BORN", WORD_OFFSET(gpu_emitter_counters, born)},
    {"FILE_ROW", WORD_OFFSET(gpu_emitter_counters, file_row)},
    {"NEXT_FILE_ROW", WORD_OFFSET(gpu_emitter_counters, next_file_row)},
    {"WAITING", WORD_OFFSET(gpu_emitter_counters, waiting)},
    {"SCANNED_REQUESTS", WORD_OFFSET(gpu_emitter_counters, scanned_requests)},

    {"REQUEST_WORDS", WORDS_OF(spawn_request)},
    {"REQUEST_SUBSTEP", WORD_OFFSET(spawn_request, substep)},
    {"REQUEST_DT", WORD_OFFSET(spawn_request, dt)},
    {"REQUEST_COUNT", WORD_OFFSET(spawn_request, count)},
    {"REQUEST_JUMPS", WORD_OFFSET(spawn_request, jumps)},
    {"REQUEST_PARENT", WORD_OFFSET(spawn_request, parent)},
    {"REQUEST_FRAME", WORD_OFFSET(spawn_request, frame)},

    {"EVENT_WORDS", WORDS_OF(mote_event)},
    {"EVENT_NUMBER", WORD_OFFSET(mote_event, number)},
    {"EVENT_ID", WORD_OFFSET(mote_event, id)},
    {"EVENT_TIME", WORD_OFFSET(mote_event, time)},
    {"EVENT_POSITION", WORD_OFFSET(mote_event, position)},
    {"EVENT_VELOCITY", WORD_OFFSET(mote_event, velocity)},
    {"EVENT_NORMAL", WORD_OFFSET(mote_event, normal)},

    NAMED(BLEND_LINEAR),
    NAMED(BLEND_ROTATION),
    NAMED(SCATTER_MIN),
    NAMED(SCATTER_MAX),
    NAMED(SCATTER_MEAN),
    NAMED(MEASURE_BANDS),
    NAMED(TICK_BITS),
    NAMED(MAX_FLOW),
    NAMED(FRAME_P),
    NAMED(FRAME_VEL),
    NAMED(FRAME_ROTATION),
    NAMED(INPUT_FIRST_ROW),
    NAMED(INPUT_FIRST_ID),
    NAMED(INPUT_FIRST_BIRTH),
    NAMED(MOTE_EVENT_BIRTH),
    NAMED(MOTE_EVENT_DEATH),
    NAMED(MOTE_EVENT_COLLISION),
    NAMED(TASK_ADMIT),
    NAMED(TASK_TOP_UP),
    NAMED(TASK_ADMIT_CHILDREN),
    NAMED(TASK_ADD_EVENTS),
    NAMED(TASK_ADD_REQUESTS),
    {0},
};

static const char *define_all(arena *memory) {
    string_builder text = {.memory = memory};
    share_uints(&text, definitions);
    return text.failed ? NULL : text.bytes;
}

gpu_array mote_gpu_table(gpu_sim *device, const gpu_array *arrays, int count) {
    device->heap.failed |= !arrays;
    return mote_gpu_array(&device->heap, count, arrays);
}

static gpu_pairs pair_columns(gpu_sim *device, const gpu_array *from, const gpu_array *to,
                              int count) {
    gpu_array *pairs = NEW_ARRAY(device->heap.memory, gpu_array, 2 * count);
    for (int i = 0; pairs && i < count; i++) {
        pairs[2 * i] = from[i];
        pairs[2 * i + 1] = to[i];
    }
    return (gpu_pairs){mote_gpu_table(device, pairs, 2 * count), count};
}

static void add_blending(gpu_sim *device, gpu_system *system) {
    const particle_system *plan = system->state->system;
    int previous = previous_count(device->sim, plan);
    int shown = total_columns(device->sim, plan) - plan->all_columns - previous;
    const gpu_array *extra = system->columns + plan->all_columns;
    gpu_array *current = NEW_ARRAY(device->heap.memory, gpu_array, shown + 1);
    gpu_array *entries = NEW_ARRAY(device->heap.memory, gpu_array, 4 * shown + 1);
    device->heap.failed |= !current || !entries;
    if (!current || !entries || shown == 0)
        return;

    for (int k = 0; k < shown; k++) {
        blended_column blended = plan->blended.items[k];
        current[k] = system->columns[blended.column];
        gpu_array words[] = {extra[k], current[k], extra[previous + k], blended.kind};
        memcpy(entries + 4 * k, words, sizeof words);
    }
    system->blended = mote_gpu_table(device, entries, 4 * shown);
    if (previous > 0)
        system->previous = pair_columns(device, current, extra, previous);
}

static bool add_columns(gpu_sim *device, gpu_system *system) {
    const particle_system *plan = system->state->system;
    gpu_heap *heap = &device->heap;
    int count = total_columns(device->sim, plan);
    int previous = previous_count(device->sim, plan);
    system->columns = NEW_ARRAY(heap->memory, gpu_array, count);
    gpu_array *kept = NEW_ARRAY(heap->memory, gpu_array, plan->kept_columns + previous);
    if (!system->columns || !kept)
        return false;

    for (int i = 0; i < count; i++)
        system->columns[i] =
            mote_gpu_kept_array(device, column_rows(plan, i, system->state->capacity));

    memcpy(kept, system->columns, plan->kept_columns * sizeof *kept);
    memcpy(kept + plan->kept_columns, system->columns + plan->all_columns, previous * sizeof *kept);
    system->kept_count = plan->kept_columns + previous;
    system->kept = mote_gpu_table(device, kept, (int)system->kept_count);
    add_blending(device, system);
    if (plan->events.start_column != NO_COLUMN)
        system->starts = pair_columns(device, system->columns + COLUMN_P,
                                      system->columns + plan->events.start_column, 3);
    return true;
}

static bool add_file(gpu_sim *device, const gpu_system *system, const emitter *from,
                     gpu_emitter *result) {
    int count = from->file.column_count;
    gpu_array *arrays = NEW_ARRAY(device->heap.memory, gpu_array, 2 * count);
    for (int i = 0; arrays && i < count; i++) {
        arrays[i] =
            mote_gpu_array(&device->heap, from->file.row_count, from->file.columns[i].values);
        arrays[count + i] = system->columns[from->file_columns[i]];
    }

    if (arrays && count > 0)
        result->file = pair_columns(device, arrays, arrays + count, count);
    return arrays != NULL;
}

// The children's columns are those of a spawn request's dt, parent and frame, and then the
// inherited.
static bool add_queue(gpu_sim *device, const gpu_system *system, int index) {
    const particle_system *plan = system->state->system;
    const birth_source *origin = plan->emitters.items[index].source;
    const gpu_system *parents = &device->systems[origin->system];
    gpu_emitter *result = &system->emitters[index];
    gpu_heap *heap = &device->heap;
    size_t limit = (size_t)system->state->emitters[index].max_waiting;
    int words = origin->inherited.count;

    gpu_array *parent_columns = NEW_ARRAY(heap->memory, gpu_array, words);
    gpu_array *child_columns = NEW_ARRAY(heap->memory, gpu_array, 2 + FRAME_SIZE + words);
    if (!parent_columns || !child_columns)
        return false;

    int count = 0;
    child_columns[count++] = system->columns[plan->dt_column];
    child_columns[count++] = system->columns[origin->parent_column];
    for (int k = 0; k < (origin->aligns ? FRAME_SIZE : FRAME_ROTATION); k++)
        child_columns[count++] = system->columns[plan->frame_column + k];
    for (int i = 0; i < words; i++) {
        parent_columns[i] = parents->columns[origin->inherited.items[i].parent];
        child_columns[count++] = system->columns[origin->inherited.items[i].child];
    }

    // Requests wait only if the parents take all their substeps first.
    bool has_due_flags = false;
    for (const gpu_system *between = parents; between < system; between++)
        has_due_flags |= has_substeps(plan) && !between->state->system->steps_with_next;
    result->requests = mote_gpu_kept_array(device, limit * WORDS_OF(spawn_request));
    result->inherited = mote_gpu_kept_array(device, limit * words);
    result->parent_columns = mote_gpu_table(device, parent_columns, words);
    result->child_columns = mote_gpu_table(device, child_columns, count);
    result->due = has_due_flags ? mote_gpu_array(heap, limit + 1, NULL) : GPU_NO_ARRAY;
    return true;
}

static bool add_emitters(gpu_sim *device, gpu_system *system) {
    const particle_system *plan = system->state->system;
    system->emitters = NEW_ARRAY(device->heap.memory, gpu_emitter, plan->emitters.count);
    for (int i = 0; system->emitters && i < plan->emitters.count; i++) {
        const emitter *from = &plan->emitters.items[i];
        system->emitters[i].counters =
            system->counters +
            (uint32_t)(WORDS_OF(gpu_counters) + i * WORDS_OF(gpu_emitter_counters));
        if (!mote_gpu_add_stage(device, &device->systems[from->grid], &from->pyramid))
            return false;
        if (from->source && !add_queue(device, system, i))
            return false;
        if (!system->spawns_on_host && (!add_file(device, system, from, &system->emitters[i]) ||
                                        !mote_gpu_add_births(device, system, from)))
            return false;
    }
    return system->emitters != NULL;
}

static bool add_counters(gpu_sim *device) {
    const mote_effect *effect = device->sim->effect;
    size_t words = 0;
    for (int i = 0; i < effect->info.system_count; i++)
        words += counter_words(&effect->systems[i]);

    device->counter_words = words;
    device->counters =
        mote_gpu_keep(device, mote_gpu_atomic_array(&device->heap, words, NULL), words);
    device->counts = NEW_ARRAY(device->heap.memory, uint32_t, words);
    return device->counts != NULL;
}

static bool add_state(gpu_sim *device, gpu_system *system, system_state *state) {
    // Growth may come in the middle of a substep, whose progress carries over.
    const gpu_system before = *system;
    const residency at_first = {.counts_on_host = true, .rows_on_host = true};
    *system = (gpu_system){.state = state,
                           .current = before.state ? before.current : at_first,
                           .may_have_newborn = before.may_have_newborn,
                           .bounds = before.bounds};
    memcpy(system->spawn_batch, before.spawn_batch, sizeof system->spawn_batch);

    gpu_heap *heap = &device->heap;
    size_t scan_capacity =
        state->system->events.subscribed ? state->capacity / GPU_GROUP_SIZE + 1 : 0;
    for (int i = 0; i < state->system->emitters.count && has_substeps(state->system); i++)
        scan_capacity = MAX(scan_capacity, (size_t)state->emitters[i].max_waiting);

    system->counters = device->counters;
    if (system > device->systems)
        system->counters = system[-1].counters + (uint32_t)counter_words(system[-1].state->system);
    system->dead.words = ROUND_UP(state->capacity / 32 + 1, 64);
    system->dead.now = mote_gpu_atomic_array(heap, 2 * system->dead.words + 1, NULL);
    system->dead.spare = mote_gpu_atomic_array(heap, 2 * system->dead.words + 1, NULL);
    if (scan_capacity > 0)
        system->scan = mote_gpu_make_scan(heap, scan_capacity);
    return add_columns(device, system);
}

static bool add_work(gpu_sim *device, gpu_system *system, const gpu_system *earlier) {
    const particle_system *plan = system->state->system;
    if (plan->events.subscribed)
        mote_gpu_add_events(device, system);
    return mote_gpu_add_solvers(device, system, earlier) && add_emitters(device, system) &&
           (!has_unmoved_births(plan) || mote_gpu_add_stage(device, system, &plan->first_look)) &&
           mote_gpu_add_stage(device, system, &plan->prime) &&
           mote_gpu_add_stage(device, system, &plan->step) &&
           mote_gpu_add_stage(device, system, &plan->measure);
}

static bool add_tables(gpu_sim *device) {
    const mote_effect *effect = device->sim->effect;
    gpu_heap *heap = &device->heap;
    device->sent_inputs = NEW_ARRAY(heap->memory, uint32_t, effect->inputs.count);
    device->tables = NEW_ARRAY(heap->memory, gpu_array, FIRST_TABLE + effect->tables.count);
    device->sent_versions = NEW_ARRAY(heap->memory, uint64_t, effect->tables.count);
    if (!device->sent_inputs || !device->tables || !device->sent_versions)
        return false;

    device->inputs = heap->constants = mote_gpu_array(heap, effect->inputs.count, NULL);
    heap->constant_count = MIN(ROUND_UP(effect->inputs.count, 4), GPU_MAX_CONSTANTS);
    device->tables[IR_INPUT_TABLE] = device->inputs;
    for (int i = 0; i < effect->tables.count; i++) {
        const table_source *from = &effect->tables.items[i];
        int count = from->words || is_column_table(from)
                        ? from->count
                        : mote_collider_table(device->sim, from).count;
        device->tables[FIRST_TABLE + i] = is_column_table(from)
                                              ? device->systems[from->system].columns[from->column]
                                              : mote_gpu_array(heap, count, from->words);
    }
    return true;
}

// Adds the system's name to the heap's error.
static bool check_fits(const gpu_sim *device, const system_state *state) {
    mote_error *error = device->heap.memory->error;
    if (!device->heap.failed || !error || error->status != MOTE_ERROR_LIMIT)
        return !device->heap.failed;

    mote_error cause = *error;
    mote_report(error, MOTE_ERROR_LIMIT, state->system->where,
                "\"%s\", with room for %d points, cannot run on this device: %s",
                state->system->info.name, state->capacity, cause.message);
    return false;
}

bool mote_gpu_lay_out(gpu_sim *device, const gpu_system *earlier) {
    system_state *states = device->sim->systems;
    int count = device->sim->effect->info.system_count;
    device->definitions = define_all(device->heap.memory);
    memset(&device->loops, 0, sizeof device->loops);
    memset(device->emit_events, 0, sizeof device->emit_events);
    memset(device->emit_trail, 0, sizeof device->emit_trail);
    memset(&device->kept, 0, sizeof device->kept);
    memset(&device->samples, 0, sizeof device->samples);
    if (!device->definitions || !add_counters(device))
        return false;

    for (int i = 0; i < count; i++)
        if (!add_state(device, &device->systems[i], &states[i]) || !check_fits(device, &states[i]))
            return false;

    if (!add_tables(device) || !mote_gpu_add_sums(device) || device->heap.failed)
        return false;
    for (int i = 0; i < count; i++) {
        bool is_added = add_work(device, &device->systems[i], earlier ? &earlier[i] : NULL);
        if (!check_fits(device, &states[i]) || !is_added)
            return false;
    }

    mote_gpu_add_row_programs(device);
    int needed_now = device->heap.programs.count;
    if (!mote_gpu_add_host_spawning(device))
        return false;

    device->all_programs = device->heap.programs.count;
    if (!device->has_host_spawns)
        device->heap.programs.count = needed_now;
    return mote_gpu_commit(&device->heap);
}
