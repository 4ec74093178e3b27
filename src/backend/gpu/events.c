// Emits events to the host and to sub-emitters, by the rules of sim/lifecycle/events.c.
//
// Each kind of event goes to each sink in four stages: every work group counts its events, a prefix
// sum finds their offsets in the sink's list, the groups write them, and the list's length grows.
#include "backend/gpu/executor.h"

#define TICKS (1 << TICK_BITS)
#define END_TOLERANCE 1e-6 // as in sim/lifecycle/children.c

// A 64-bit integer as a shader's uvec2, which has no padding.
typedef struct word_pair {
    uint32_t low, high;
} word_pair;

typedef enum space_change {
    SAME_SPACE,
    INTO_WORLD,
    INTO_LOCAL
} space_change;

// The uniforms of event_sample.glsl, then of event_sink.glsl, then of emit_trail.comp.
typedef struct event_arguments {
    gpu_array rows, counters, dead;
    gpu_array id, P[3], vel[3], start[3], hit[7], age, life, dt, raised;
    uint32_t number;      // the event's number; 0 for any raised event
    uint32_t raised_mask; // the raised events that this sink wants
    uint32_t is_at_birth;
    uint32_t ticks_per_second[2]; // the bits of two floats
    float step_span[2];
    uint32_t change;
    mote_vec3 map_origins[2]; // of the source and the sink; 0 unless that is a crowd
    sim_pose poses[2];
    sim_velocity velocity;
    mote_vec3 scale;

    gpu_array group_counts, sums, list, length;
    uint32_t limit;
    uint32_t request_size; // 0 for the host's list
    uint32_t window[2];    // the ticks at which the sub-emitter starts and stops
    word_pair clock_start, clock_span, first_substep;
    int32_t last_substep;
    float substep_seconds;
    uint32_t aligns, inherited_count;
    gpu_array inherited, inherited_columns, jumps;

    gpu_array remainder, dropped;
    word_pair per_substep;
    float per_metre;
    uint32_t ends_ribbons;
    gpu_array previous[3];
} event_arguments;

static word_pair pair_of(int64_t value) {
    return (word_pair){(uint32_t)value, (uint32_t)((uint64_t)value >> 32)};
}

// As in shaders/fixed_point.glsl.
static word_pair fixed_point(double value) {
    return pair_of(llround(value * 0x1p32));
}

// The first tick that is not before `time`. The substep's ends compare exactly as on the CPU.
static uint32_t tick_at(time_span now, double time) {
    if (time <= now.start || time > now.end)
        return time <= now.start ? 0 : TICKS + 1;
    return time == now.end ? TICKS
                           : (uint32_t)fmin(ceil((time - now.start) / now.length * TICKS), TICKS);
}

static uint32_t group_count(const gpu_system *system) {
    return DIVIDE_UP(system->state->capacity, GPU_GROUP_SIZE);
}

void mote_gpu_add_events(gpu_sim *device, gpu_system *system) {
    const particle_system *plan = system->state->system;
    gpu_heap *heap = &device->heap;
    uint32_t *groups = NEW(heap->memory, uint32_t);
    if (groups)
        *groups = group_count(system);

    system->work_group_count = mote_gpu_table(device, groups, 1);
    system->group_counts = mote_gpu_atomic_array(heap, group_count(system), NULL);
    system->group_offsets = mote_gpu_array(heap, group_count(system) + 1, NULL);
    system->events = mote_gpu_kept_array(device, system->state->max_events * WORDS_OF(mote_event));

    static const char *const variants[] = {"COUNT", "WRITE"};
    for (int k = 0; k < 2; k++) {
        if (!device->emit_events[k] && plan->events.subscribed & ~EVENT_BIT(EVENT_TRAIL))
            device->emit_events[k] = mote_gpu_executor_program(
                device, "emit_events.comp", variants[k], offsetof(event_arguments, remainder));
        if (!device->emit_trail[k] && plan->events.subscribed & EVENT_BIT(EVENT_TRAIL))
            device->emit_trail[k] = mote_gpu_executor_program(device, "emit_trail.comp",
                                                              variants[k], sizeof(event_arguments));
    }
}

static void list_columns(const gpu_system *system, int first, gpu_array *arrays, int count) {
    for (int k = 0; k < count; k++)
        arrays[k] = column_or_none(system, first == NO_COLUMN ? NO_COLUMN : first + k);
}

typedef enum row_range {
    ALL_ROWS,
    NEWBORN_ROWS,
    SPAWN_BATCH_ROWS
} row_range;

// One search of a system's rows for events. It holds no address, so it outlasts a new layout.
typedef struct event_search {
    row_range rows;
    int number;             // 0 for all raised events
    const stage *raiser;    // for those
    double rate, per_metre; // of a trail
    bool ends_ribbons;
} event_search;

static event_arguments make_arguments(const gpu_sim *device, const gpu_system *system,
                                      const event_search *search) {
    const gpu_array ranges[] = {COUNTER(system, rows), COUNTER(system, newborn),
                                COUNTER(system, spawn_batch)};
    const mote_sim *sim = device->sim;
    const particle_system *plan = system->state->system;
    event_arguments result = {
        .rows = ranges[search->rows],
        .raised = column_or_none(system, search->raiser ? search->raiser->event_column : NO_COLUMN),
        .number = search->number,
        .is_at_birth = search->rows != ALL_ROWS,
        .per_substep = fixed_point(fmin(fmax(search->rate * sim->now.length, 0), MAX_FLOW)),
        .per_metre = (float)fmax(search->per_metre, 0),
        .ends_ribbons = search->ends_ribbons,
        .jumps = GPU_NO_ARRAY,
        .counters = system->counters,
        .dead = system->dead.now,
        .id = system->columns[COLUMN_ID],
        .age = column_or_none(system, plan->events.age_column),
        .life = column_or_none(system, plan->events.life_column),
        .dt = column_or_none(system, plan->dt_column),
        .step_span = {(float)path_time(sim, sim->now.start),
                      (float)(sim->now.length * sim->effect->info.step_rate)},
        .poses = {sim->motion.step.from, sim->motion.step.to},
        .velocity = sim->motion.step.velocity,
        .scale = sim_scale(sim),
        .group_counts = system->group_counts,
        .sums = system->group_offsets,
    };
    split_time(TICKS / sim->now.length, result.ticks_per_second);
    list_columns(system, COLUMN_P, result.P, 3);
    list_columns(system, sim->interpolates ? plan->all_columns : NO_COLUMN, result.previous, 3);
    list_columns(system, COLUMN_VEL, result.vel, 3);
    list_columns(system, plan->events.start_column, result.start, 3);
    list_columns(system, plan->events.hit_column, result.hit, COUNT_OF(result.hit));
    return result;
}

// As mote_change_space.
static void set_spaces(const mote_sim *sim, const particle_system *from, const particle_system *to,
                       event_arguments *arguments) {
    bool to_map = to && to->has_map;
    if (from->is_local != (to && to->is_local) && sim->motion.is_posed)
        arguments->change = from->is_local ? INTO_WORLD : INTO_LOCAL;
    if (from->has_map != to_map)
        arguments->map_origins[to_map] = scene_origin(sim);
}

static const emitter *emitter_of(const gpu_sim *device, listener at) {
    return &device->sim->effect->systems[at.system].emitters.items[at.emitter];
}

static void aim_at_host(const gpu_sim *device, const gpu_system *system,
                        event_arguments *arguments) {
    const particle_system *plan = system->state->system;
    arguments->raised_mask = (uint32_t)(plan->events.reported & RAISED_EVENTS);
    set_spaces(device->sim, plan, NULL, arguments);
    arguments->list = system->events;
    arguments->length = COUNTER(system, event_count);
    arguments->limit = system->state->max_events;
    arguments->clock_start = fixed_point(lap_start_time(device->sim) + device->sim->now.start);
    arguments->clock_span = fixed_point(device->sim->now.length);
}

static void aim_at_children(const gpu_sim *device, const gpu_system *system, listener to,
                            event_arguments *arguments) {
    const gpu_system *children = &device->systems[to.system];
    const particle_system *plan = children->state->system;
    const gpu_emitter *queue = &children->emitters[to.emitter];
    const emitter *from = emitter_of(device, to);
    int64_t first = children->state->next_substep;
    time_span now = device->sim->now;
    double substep_rate = device->sim->effect->info.step_rate * substep_count(children->state);

    arguments->raised_mask = (uint32_t)(EVENT_BIT(from->source->event) & RAISED_EVENTS);
    set_spaces(device->sim, system->state->system, plan, arguments);
    arguments->list = queue->requests;
    arguments->length = EMITTER_COUNTER(queue, waiting) + GPU_EXTENT_COUNT;
    arguments->limit = children->state->emitters[to.emitter].max_waiting;
    arguments->request_size = request_size(from);
    arguments->window[0] = tick_at(now, from->schedule.start - TIME_EPSILON);
    arguments->window[1] = tick_at(now, from->schedule.stop);
    arguments->clock_start =
        fixed_point(now.start * substep_rate -
                    (double)lap_substep(device->sim, children->state, first) - END_TOLERANCE);
    arguments->clock_span = fixed_point(now.length * substep_rate);
    arguments->first_substep = pair_of(first);
    arguments->last_substep = queue->due == GPU_NO_ARRAY ? 0 : substep_count(children->state) - 1;
    arguments->substep_seconds = (float)(1 / substep_rate);
    arguments->aligns = from->source->aligns;
    arguments->inherited_count = from->source->inherited.count;
    arguments->inherited = queue->inherited;
    arguments->inherited_columns = queue->parent_columns;
    if (from->source->event == EVENT_TRAIL)
        arguments->jumps = column_or_none(system, system->state->system->events.jumps_column);
    arguments->remainder = column_or_none(system, from->source->remainder_column);
    arguments->dropped = COUNTER(children, dropped);
}

// For the host's list, `to.emitter` is HOST_SINK.
static event_arguments sink_arguments(const gpu_sim *device, const gpu_system *system,
                                      const event_search *search, listener to) {
    event_arguments arguments = make_arguments(device, system, search);
    if (to.emitter == HOST_SINK)
        aim_at_host(device, system, &arguments);
    else
        aim_at_children(device, system, to, &arguments);
    return arguments;
}

static gpu_program *const *programs_for(const gpu_sim *device, const event_search *search) {
    return search->number == EVENT_TRAIL ? device->emit_trail : device->emit_events;
}

// Returns the address of their total.
static gpu_array count_events(const gpu_sim *device, const gpu_system *system,
                              const event_search *search, const event_arguments *arguments) {
    mote_gpu_dispatch_over(programs_for(device, search)[0], arguments, arguments->rows);
    mote_gpu_scan(&system->scan, arguments->group_counts, arguments->sums,
                  system->work_group_count);
    return arguments->sums + group_count(system);
}

// Waits for the number of events that the sink would get if it had room for any.
static uint32_t read_event_count(const gpu_sim *device, const gpu_system *system,
                                 const event_search *search, listener to) {
    event_arguments arguments = sink_arguments(device, system, search, to);
    arguments.limit = MAX_POINTS;

    uint32_t count;
    mote_gpu_download(&device->heap, &count, count_events(device, system, search, &arguments), 1);
    mote_gpu_fill(&device->heap, system->group_counts, 0, group_count(system));
    return count;
}

static double most_events(const gpu_sim *device, const gpu_system *system,
                          const event_search *search, listener to) {
    double rows =
        search->rows == SPAWN_BATCH_ROWS ? system->bounds.spawn_batch : system->bounds.rows;
    if (search->number == 0 && to.emitter == HOST_SINK) {
        int kinds = 0;
        for (uint64_t bits = system->state->system->events.reported & RAISED_EVENTS; bits;
             bits &= bits - 1)
            kinds++;
        return kinds * rows;
    }
    if (search->number != EVENT_TRAIL || rows == 0)
        return rows;
    return search->per_metre > 0 ? INFINITY : rows * (search->rate * device->sim->now.length + 2);
}

static void append_to_sink(gpu_sim *device, gpu_system *system, const event_search *search,
                           listener to) {
    gpu_system *owner = &device->systems[to.system];
    bool is_for_host = to.emitter == HOST_SINK;
    if (!is_for_host && request_size(emitter_of(device, to)) == 0)
        return;

    mote_gpu_work_on_device(device);
    double most = most_events(device, system, search, to);
    if (!mote_gpu_make_sink_room_for_bound(device, owner, to.emitter, system, most)) {
        most = read_event_count(device, system, search, to);
        mote_gpu_fetch(device, system, false);
        mote_gpu_make_sink_room(device, owner, to.emitter, (uint32_t)most);
    }
    mote_gpu_expect_events(owner, to.emitter, most);

    event_arguments arguments = sink_arguments(device, system, search, to);
    control_arguments control = {.task = is_for_host ? TASK_ADD_EVENTS : TASK_ADD_REQUESTS,
                                 .counters = owner->counters,
                                 .emitter = is_for_host ? 0 : owner->emitters[to.emitter].counters,
                                 .limit = arguments.limit,
                                 .wanted = {arguments.request_size},
                                 .total = count_events(device, system, search, &arguments)};
    mote_gpu_dispatch_over(programs_for(device, search)[1], &arguments, arguments.rows);
    mote_gpu_dispatch(device->control, &control, 1);
}

static void emit_events(gpu_sim *device, gpu_system *system, event_search search) {
    const system_events *events = &system->state->system->events;
    uint64_t kinds = search.number == 0 ? RAISED_EVENTS : EVENT_BIT(search.number);
    if (events->reported & kinds)
        append_to_sink(device, system, &search,
                       (listener){(int)(system - device->systems), HOST_SINK});
    for (int i = 0; i < events->listeners.count; i++)
        if (EVENT_BIT(emitter_of(device, events->listeners.items[i])->source->event) & kinds)
            append_to_sink(device, system, &search, events->listeners.items[i]);
}

void mote_gpu_emit_birth_events(gpu_sim *device, gpu_system *system, const stage *birth) {
    emit_events(device, system, (event_search){SPAWN_BATCH_ROWS, .number = MOTE_EVENT_BIRTH});
    if (birth->raises)
        emit_events(device, system, (event_search){SPAWN_BATCH_ROWS, .raiser = birth});
}

void mote_gpu_emit_dead_at_birth_events(gpu_sim *device, gpu_system *system) {
    emit_events(device, system, (event_search){NEWBORN_ROWS, .number = MOTE_EVENT_DEATH});
}

static void emit_trails(gpu_sim *device, gpu_system *system, listener to) {
    mote_sim *sim = device->sim;
    const emitter *from = emitter_of(device, to);
    if (sim->now.end <= from->schedule.start || sim->now.start >= from->schedule.stop)
        return;

    int input = from->schedule.per_metre;
    double rate =
        mote_integrate_rate(sim, &sim->systems[to.system], from, sim->now) / sim->now.length;
    double per_metre = input == NO_INPUT ? 0 : float_of_bits(sim->inputs[input]);
    event_search search = {ALL_ROWS, EVENT_TRAIL, .rate = rate, .per_metre = per_metre,
                           .ends_ribbons = from->leads && (rate > 0 || per_metre > 0)};
    append_to_sink(device, system, &search, to);
}

void mote_gpu_emit_step_events(gpu_sim *device, gpu_system *system) {
    const particle_system *plan = system->state->system;
    if (plan->step.raises)
        emit_events(device, system, (event_search){ALL_ROWS, .raiser = &plan->step});
    emit_events(device, system, (event_search){ALL_ROWS, .number = MOTE_EVENT_COLLISION});
    emit_events(device, system, (event_search){ALL_ROWS, .number = MOTE_EVENT_DEATH});

    for (int i = 0; i < plan->events.listeners.count; i++)
        if (emitter_of(device, plan->events.listeners.items[i])->source->event == EVENT_TRAIL)
            emit_trails(device, system, plan->events.listeners.items[i]);
}
