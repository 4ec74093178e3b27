// Keeps a system's two copies, the host's and the device's, and moves its state to where the next
// work needs it. A sim whose work is all on the device moves none.
#include "backend/gpu/executor.h"
#include "sim/colliders.h"

#define CUT_SHORT 1 // the low bit of a stuck loop's code: see pass.glsl

typedef enum direction {
    TO_HOST,
    TO_DEVICE
} direction;

static void transfer(const gpu_sim *device, direction way, void *host, gpu_array array,
                     size_t words) {
    if (words > 0 && way == TO_HOST)
        mote_gpu_download(&device->heap, host, array, words);
    else if (words > 0)
        mote_gpu_upload(&device->heap, array, host, words);
}

// Between steps, no row is dead.
static void transfer_dead(const gpu_sim *device, const gpu_system *system, direction way) {
    system_state *state = system->state;
    size_t words = (size_t)state->capacity / 32 + 1;
    transfer(device, way, (void *)state->dead, system->dead.now, words);
    if (way == TO_DEVICE) {
        mote_gpu_recount_dead(device, system);
        return;
    }

    state->dead_count = 0;
    for (size_t i = 0; i < words; i++)
        for (uint32_t bits = state->dead[i]; bits; bits &= bits - 1)
            state->dead_count++;
}

static void transfer_rows(gpu_sim *device, const gpu_system *system, direction way) {
    system_state *state = system->state;
    const particle_system *plan = state->system;
    size_t count = (size_t)state->points.count;
    state->is_faded |= way == TO_DEVICE && has_low_alpha(state);
    for (int i = 0; i < (device->is_stepping ? plan->all_columns : plan->kept_columns); i++)
        transfer(device, way, state->columns[i], system->columns[i],
                 (size_t)column_rows(plan, i, state->points.count));
    for (int i = plan->all_columns; i < plan->all_columns + previous_count(device->sim, plan); i++)
        transfer(device, way, state->columns[i], system->columns[i], count);

    if (device->is_stepping)
        transfer_dead(device, system, way);
    transfer(device, way, state->events, system->events,
             state->points.event_count * WORDS_OF(mote_event));

    for (int i = 0; i < plan->emitters.count; i++) {
        const birth_source *origin = plan->emitters.items[i].source;
        const emitter_state *queue = &state->emitters[i];
        size_t waiting = (size_t)queue->waiting;
        transfer(device, way, queue->requests, system->emitters[i].requests,
                 waiting * WORDS_OF(spawn_request));
        transfer(device, way, queue->inherited, system->emitters[i].inherited,
                 origin ? waiting * origin->inherited.count : 0);
    }
    mote_gpu_transfer_solvers(device, system, way == TO_HOST);
}

static void check_stuck_loop(gpu_sim *device, const system_state *state,
                             const gpu_counters *counters) {
    uint32_t code = counters->stuck_loop;
    if (device->sim->endless_loop || (code == 0 && !counters->cut_short))
        return;

    device->stuck_loop = code ? device->loops.items[code / 2 - 1] : state->system->where;
    device->sim->endless_loop = &device->stuck_loop;
    if (code == 0 || code & CUT_SHORT)
        mote_report(&device->failure, MOTE_ERROR_LIMIT, *device->sim->endless_loop,
                    "%s stopped %s before its end, as it limits the rounds of a shader",
                    device->heap.gl->info.renderer, code ? "this loop" : "this system's solver");
}

// Read-backs may arrive in any order, and the totals only rise.
void mote_gpu_report_trouble(gpu_sim *device, const gpu_system *system,
                             const gpu_counters *counters) {
    system_state *state = system->state;
    const mote_points *known = &state->points;
    mote_set_losses(device->sim, state, MAX(counters->dropped, known->dropped),
                    MAX(counters->dropped_events, known->dropped_events),
                    MAX(counters->non_finite, known->non_finite));
    mote_count_saturated(device->sim, state,
                         MAX(counters->saturated, known->saturated) - known->saturated);
    check_stuck_loop(device, state, counters);
}

void mote_gpu_read_counters(const gpu_counters *counters, mote_points *points) {
    points->count = (int)counters->rows[GPU_EXTENT_COUNT];
    points->event_count = (int)counters->event_count;
    points->births = counters->births;
    points->dropped = counters->dropped;
    points->non_finite = counters->non_finite;
    points->relocated = counters->relocated;
    points->dropped_events = counters->dropped_events;
    points->saturated = counters->saturated;
}

static void download_counts(gpu_sim *device, gpu_system *system) {
    system_state *state = system->state;
    gpu_counts *counts = counts_in(device, system, device->counts);
    const gpu_counters *counters = &counts->system;
    mote_gpu_download(&device->heap, counts, system->counters, counter_words(state->system));

    mote_gpu_report_trouble(device, system, counters);
    mote_gpu_read_counters(counters, &state->points);
    state->newborn = (int)counters->newborn[GPU_ROWS_FIRST];
    state->next_id = counters->next_id;
    memcpy(system->spawn_batch, counters->spawn_batch, sizeof counters->spawn_batch);

    for (int i = 0; i < state->system->emitters.count; i++) {
        state->emitters[i].born = counts->emitters[i].born;
        state->emitters[i].waiting = (int)counts->emitters[i].waiting[GPU_EXTENT_COUNT];
    }
    mote_gpu_reset_bounds(device, system);
    mote_gpu_report_solvers(device, system);
}

static void upload_counts(const gpu_sim *device, gpu_system *system) {
    const system_state *state = system->state;
    const mote_points *points = &state->points;
    int first_newborn = device->is_stepping ? state->newborn : points->count;
    gpu_counters counters = {.births = points->births,
                             .dropped = points->dropped,
                             .non_finite = points->non_finite,
                             .relocated = points->relocated,
                             .dropped_events = points->dropped_events,
                             .saturated = points->saturated,
                             .newborn[GPU_ROWS_FIRST] = first_newborn,
                             .next_id = state->next_id,
                             .event_count = points->event_count};
    mote_gpu_reset_bounds(device, system);
    memcpy(counters.spawn_batch, system->spawn_batch, sizeof counters.spawn_batch);
    mote_gpu_make_extent(points->count, counters.rows);
    mote_gpu_make_extent(points->count - first_newborn, counters.newborn);
    mote_gpu_upload(&device->heap, system->counters, &counters, WORDS_OF(counters));
    mote_gpu_fill(&device->heap, marked_row_count(system->dead), points->count, 1);

    for (int i = 0; i < state->system->emitters.count; i++) {
        int file_rows = MAX(state->system->emitters.items[i].file.row_count, 1);
        gpu_emitter_counters emitter_counters = {.born = state->emitters[i].born};
        emitter_counters.next_file_row = (uint32_t)(emitter_counters.born % file_rows);
        mote_gpu_make_extent(state->emitters[i].waiting, emitter_counters.waiting);
        mote_gpu_upload(&device->heap, system->emitters[i].counters, &emitter_counters,
                        WORDS_OF(emitter_counters));
    }
}

void mote_gpu_fetch(gpu_sim *device, gpu_system *system, bool with_rows) {
    residency *current = &system->current;
    if (!current->counts_on_host)
        download_counts(device, system);
    if (!current->rows_on_host && with_rows)
        transfer_rows(device, system, TO_HOST);

    current->counts_on_host = true;
    current->rows_on_host |= with_rows;
}

// Downloads the systems that programs read as tables.
static void fetch_tables(gpu_sim *device) {
    const mote_effect *effect = device->sim->effect;
    for (int i = 0; i < effect->tables.count; i++)
        if (is_column_table(&effect->tables.items[i]))
            mote_gpu_fetch(device, &device->systems[effect->tables.items[i].system], true);
}

static void move_to_host(gpu_sim *device, gpu_system *system) {
    mote_gpu_fetch(device, system, true);
    system->current.on_device = false;
}

void mote_gpu_work_on_host(gpu_sim *device, gpu_system *system) {
    const particle_system *plan = system->state->system;
    move_to_host(device, system);
    fetch_tables(device);
    for (int i = 0; i < plan->solvers.count; i++)
        mote_gpu_fetch(device, &device->systems[plan->solvers.items[i]->other], true);

    // Births there may raise events.
    for (int i = 0; i < plan->events.listeners.count && system->spawns_on_host; i++)
        move_to_host(device, &device->systems[plan->events.listeners.items[i].system]);
}

static void send_inputs(const gpu_sim *device) {
    const uint32_t *inputs = device->sim->inputs;
    int first = 0;
    int end = device->sim->effect->inputs.count;
    while (first < end && inputs[first] == device->sent_inputs[first])
        first++;
    while (first < end && inputs[end - 1] == device->sent_inputs[end - 1])
        end--;

    for (int i = 0; first < end && i < device->sim->effect->info.system_count; i++) {
        system_state *state = &device->sim->systems[i];
        for (int k = 0; k < state->system->alpha_inputs.count; k++)
            state->is_faded |= float_of_bits(inputs[state->system->alpha_inputs.items[k]]) < 1;
    }

    memcpy(device->sent_inputs + first, inputs + first, (end - first) * sizeof *inputs);
    transfer(device, TO_DEVICE, device->sent_inputs + first, device->inputs + first, end - first);
}

static void send_own_tables(const gpu_sim *device) {
    const mote_effect *effect = device->sim->effect;
    for (int i = 0; i < effect->tables.count; i++) {
        const table_source *from = &effect->tables.items[i];
        if (from->words ? !device->sim->own_tables : is_column_table(from))
            continue;

        sim_table own = from->words
                            ? (sim_table){table_words(device->sim, FIRST_TABLE + i), from->count,
                                          from->count, device->sim->own_tables[i].version}
                            : mote_collider_table(device->sim, from);
        if (own.version != device->sent_versions[i] && own.used > 0)
            mote_gpu_upload(&device->heap, device->tables[FIRST_TABLE + i], own.words, own.used);
        device->sent_versions[i] = own.version;
    }
}

void mote_gpu_upload_edits(gpu_sim *device) {
    for (int i = 0; i < device->sim->effect->info.system_count; i++) {
        gpu_system *system = &device->systems[i];
        if (!system->current.on_device) {
            upload_counts(device, system);
            transfer_rows(device, system, TO_DEVICE);
            device->uploads++;
        }
    }
}

void mote_gpu_work_on_device(gpu_sim *device) {
    send_inputs(device);
    send_own_tables(device);
    mote_gpu_upload_edits(device);
    for (int i = 0; i < device->sim->effect->info.system_count; i++)
        device->systems[i].current = (residency){.on_device = true};
}
