// Emits events to the host and to sub-emitters, by the rules of sim/lifecycle/events.c.
//
// Each kind of event goes to each sink in four stages: every work group counts its events, a prefix
// sum finds their offsets in the sink's list, the groups write them, and the list's length grows.
#include "backend/gpu/executor.h"

// A double as a shader's uvec2, which has no padding.
typedef struct packed_double {
    uint32_t words[2];
} packed_double;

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
    packed_double now[3];  // a time_span
    packed_double step[2]; // its number, and the steps in a second
    uint32_t change;
    mote_vec3 map_origins[2]; // of the source and the sink; 0 unless that is a crowd
    sim_pose poses[2];
    sim_velocity velocity;

    gpu_array group_counts, sums, list, length;
    uint32_t limit;
    uint32_t request_size;   // 0 for the host's list
    packed_double window[2]; // the times at which the sub-emitter starts and stops
    packed_double children_rate, children_substeps[2]; // the first and last that can spawn
    uint32_t aligns, inherited_count;
    gpu_array inherited, inherited_columns;

    gpu_array remainder, dropped;
    packed_double rate, per_metre;
    uint32_t ends_ribbons;
} event_arguments;

static packed_double pack_double(double value) {
    packed_double result;
    memcpy(&result, &value, sizeof result);
    return result;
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
    system->group_counts = mote_gpu_array(heap, group_count(system), NULL);
    system->group_offsets = mote_gpu_array(heap, group_count(system) + 1, NULL);
    system->events = mote_gpu_array(heap, plan->max_events * WORDS_OF(mote_event), NULL);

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

static event_arguments make_arguments(const gpu_sim *device, const gpu_system *system,
                                      gpu_array rows) {
    const mote_sim *sim = device->sim;
    const particle_system *plan = system->state->system;
    event_arguments result = {
        .rows = rows,
        .counters = system->counters,
        .dead = system->dead.now,
        .id = system->columns[COLUMN_ID],
        .age = column_or_none(system, plan->events.age_column),
        .life = column_or_none(system, plan->events.life_column),
        .dt = column_or_none(system, plan->dt_column),
        .now = {pack_double(sim->now.start), pack_double(sim->now.length),
                pack_double(sim->now.end)},
        .step = {pack_double((double)sim->steps), pack_double(sim->effect->info.step_rate)},
        .poses = {sim->motion.step.from, sim->motion.step.to},
        .velocity = sim->motion.step.velocity,
        .group_counts = system->group_counts,
        .sums = system->group_offsets,
    };
    list_columns(system, COLUMN_P, result.P, 3);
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

static void append_to_sink(const gpu_sim *device, const gpu_system *system,
                           gpu_program *const *programs, const event_arguments *arguments,
                           control_arguments control) {
    mote_gpu_dispatch_over(programs[0], arguments, arguments->rows);
    mote_gpu_scan(&system->scan, arguments->group_counts, arguments->sums,
                  system->work_group_count);
    mote_gpu_dispatch_over(programs[1], arguments, arguments->rows);

    control.limit = arguments->limit;
    control.total = arguments->sums + group_count(system);
    mote_gpu_dispatch(device->control, &control, 1);
}

static void report_to_host(const gpu_sim *device, const gpu_system *system,
                           event_arguments arguments) {
    const particle_system *plan = system->state->system;
    arguments.raised_mask = (uint32_t)(plan->events.reported & RAISED_EVENTS);
    set_spaces(device->sim, plan, NULL, &arguments);
    arguments.list = system->events;
    arguments.length = COUNTER(system, event_count);
    arguments.limit = plan->max_events;
    append_to_sink(device, system, device->emit_events, &arguments,
                   (control_arguments){.task = TASK_ADD_EVENTS, .counters = system->counters});
}

static const emitter *emitter_of(const gpu_sim *device, listener at) {
    return &device->sim->effect->systems[at.system].emitters.items[at.emitter];
}

static void request_children(const gpu_sim *device, const gpu_system *system, listener to,
                             event_arguments arguments) {
    const gpu_system *children = &device->systems[to.system];
    const particle_system *plan = children->state->system;
    const gpu_emitter *queue = &children->emitters[to.emitter];
    const emitter *from = emitter_of(device, to);
    int64_t first = children->state->next_substep;
    int64_t last = queue->due == GPU_NO_ARRAY ? first : first + plan->info.substeps - 1;

    set_spaces(device->sim, system->state->system, plan, &arguments);
    arguments.list = queue->requests;
    arguments.length = EMITTER_COUNTER(queue, waiting) + GPU_EXTENT_COUNT;
    arguments.limit = children->state->emitters[to.emitter].max_waiting;
    arguments.request_size = request_size(from);
    arguments.window[0] = pack_double(from->schedule.start - TIME_EPSILON);
    arguments.window[1] = pack_double(fmin(from->schedule.stop, 1e300));
    arguments.children_rate =
        pack_double(device->sim->effect->info.step_rate * plan->info.substeps);
    arguments.children_substeps[0] = pack_double((double)first);
    arguments.children_substeps[1] = pack_double((double)last);
    arguments.aligns = from->source->aligns;
    arguments.inherited_count = from->source->inherited.count;
    arguments.inherited = queue->inherited;
    arguments.inherited_columns = queue->parent_columns;

    control_arguments control = {.task = TASK_ADD_REQUESTS,
                                 .counters = children->counters,
                                 .emitter = queue->counters,
                                 .wanted = {arguments.request_size}};
    if (arguments.request_size > 0)
        append_to_sink(device, system,
                       from->source->event == EVENT_TRAIL ? device->emit_trail
                                                          : device->emit_events,
                       &arguments, control);
}

// A `number` of 0 stands for all raised events.
static void emit_events(gpu_sim *device, const gpu_system *system, event_arguments arguments,
                        int number) {
    const system_events *events = &system->state->system->events;
    uint64_t kinds = number == 0 ? RAISED_EVENTS : EVENT_BIT(number);
    if (!(events->subscribed & kinds))
        return;

    mote_gpu_work_on_device(device);
    arguments.number = number;
    if (events->reported & kinds)
        report_to_host(device, system, arguments);

    for (int i = 0; i < events->listeners.count; i++) {
        uint64_t subscribed =
            EVENT_BIT(emitter_of(device, events->listeners.items[i])->source->event);
        arguments.raised_mask = (uint32_t)(subscribed & RAISED_EVENTS);
        if (subscribed & kinds)
            request_children(device, system, events->listeners.items[i], arguments);
    }
}

static void emit_raised_events(gpu_sim *device, const gpu_system *system, event_arguments arguments,
                               const stage *ran) {
    if (!ran->raises)
        return;

    arguments.raised = system->columns[ran->event_column];
    emit_events(device, system, arguments, 0);
}

void mote_gpu_emit_birth_events(gpu_sim *device, gpu_system *system, const stage *birth) {
    event_arguments arguments = make_arguments(device, system, COUNTER(system, spawn_batch));
    arguments.is_at_birth = true;
    emit_events(device, system, arguments, MOTE_EVENT_BIRTH);
    emit_raised_events(device, system, arguments, birth);
}

void mote_gpu_emit_dead_at_birth_events(gpu_sim *device, gpu_system *system) {
    event_arguments arguments = make_arguments(device, system, COUNTER(system, newborn));
    arguments.is_at_birth = true;
    emit_events(device, system, arguments, MOTE_EVENT_DEATH);
}

static void emit_trails(gpu_sim *device, const gpu_system *system, listener to,
                        event_arguments arguments) {
    mote_sim *sim = device->sim;
    gpu_system *children = &device->systems[to.system];
    const emitter *from = emitter_of(device, to);
    if (sim->now.end <= from->schedule.start || sim->now.start >= from->schedule.stop)
        return;

    int input = from->schedule.per_metre;
    double rate = mote_integrate_rate(sim, children->state, from, sim->now) / sim->now.length;
    double per_metre = input == NO_INPUT ? 0 : float_of_bits(sim->inputs[input]);
    arguments.rate = pack_double(rate);
    arguments.per_metre = pack_double(per_metre);
    arguments.ends_ribbons = from->leads && (rate > 0 || per_metre > 0);
    arguments.remainder = system->columns[from->source->remainder_column];
    arguments.dropped = COUNTER(children, dropped);
    mote_gpu_work_on_device(device);
    request_children(device, system, to, arguments);
}

void mote_gpu_emit_step_events(gpu_sim *device, gpu_system *system) {
    const particle_system *plan = system->state->system;
    event_arguments arguments = make_arguments(device, system, COUNTER(system, rows));
    emit_raised_events(device, system, arguments, &plan->step);
    emit_events(device, system, arguments, MOTE_EVENT_COLLISION);
    emit_events(device, system, arguments, MOTE_EVENT_DEATH);

    for (int i = 0; i < plan->events.listeners.count; i++)
        if (emitter_of(device, plan->events.listeners.items[i])->source->event == EVENT_TRAIL)
            emit_trails(device, system, plan->events.listeners.items[i], arguments);
}
