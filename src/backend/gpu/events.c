// Tells the host and the sub-emitters of events, by the rules of sim/lifecycle/events.c.
//
// Each kind of event is told to each hearer in four moves: the groups of rows count theirs, a
// prefix sum places those in the hearer's list, the groups write them, and the list's length grows.
#include "backend/gpu/executor.h"

// A double as a shader's uvec2, which has no padding.
typedef struct long_float {
    uint32_t words[2];
} long_float;

typedef enum space_change {
    SAME_SPACE,
    INTO_WORLD,
    INTO_LOCAL
} space_change;

// The uniforms of occasions.glsl, and then of hearer.glsl.
typedef struct telling {
    gpu_array rows, counters, dead;
    gpu_array id, P[3], vel[3], start[3], hit[7], age, life, dt, raised;
    uint32_t number;      // of the event; 0 for any that is raised
    uint32_t raised_mask; // those of the raised that are heard
    uint32_t is_at_birth;
    long_float now[3];  // a time_span
    long_float step[2]; // its number, and the steps in a second
    uint32_t change;
    sim_pose poses[2];

    gpu_array tallies, sums, list, length;
    uint32_t most;
    uint32_t litter_size; // 0 for the host's list
    long_float window[2]; // the times at which the sub-emitter starts and stops
    long_float children_rate, children_substeps[2]; // the first and last that can give birth
    uint32_t aligns, inherited_count;
    gpu_array inherited, inherited_columns;

    gpu_array owed, dropped;
    long_float rate, per_metre;
    uint32_t most_each;
} telling;

static long_float split(double value) {
    long_float made;
    memcpy(&made, &value, sizeof made);
    return made;
}

static uint32_t group_count(const gpu_system *system) {
    return DIVIDE_UP(system->group->capacity, GPU_GROUP_SIZE);
}

void mote_gpu_add_events(gpu_sim *device, gpu_system *system) {
    const particle_system *plan = system->group->system;
    gpu_heap *heap = &device->heap;
    uint32_t *groups = NEW(heap->memory, uint32_t);
    if (groups)
        *groups = group_count(system);

    system->tally_count = mote_gpu_table(device, groups, 1);
    system->tallies = mote_gpu_array(heap, group_count(system), NULL);
    system->tally_sums = mote_gpu_array(heap, group_count(system) + 1, NULL);
    system->events = mote_gpu_array(heap, plan->max_events * WORDS_OF(mote_event), NULL);

    static const char *const variants[] = {"COUNT", "WRITE"};
    for (int k = 0; k < 2; k++) {
        if (!device->tell[k] && plan->events.heard & ~EVENT_BIT(EVENT_TRAIL))
            device->tell[k] =
                mote_gpu_own_program(device, "tell.comp", variants[k], offsetof(telling, owed));
        if (!device->shed[k] && plan->events.heard & EVENT_BIT(EVENT_TRAIL))
            device->shed[k] =
                mote_gpu_own_program(device, "shed.comp", variants[k], sizeof(telling));
    }
}

static void list_columns(const gpu_system *system, int first, gpu_array *arrays, int count) {
    for (int k = 0; k < count; k++)
        arrays[k] = column_or_none(system, first == NO_COLUMN ? NO_COLUMN : first + k);
}

static telling begin_telling(const gpu_sim *device, const gpu_system *system, gpu_array rows) {
    const mote_sim *sim = device->sim;
    const particle_system *plan = system->group->system;
    telling made = {
        .rows = rows,
        .counters = system->counters,
        .dead = system->dead,
        .id = system->columns[COLUMN_ID],
        .age = column_or_none(system, plan->events.age_column),
        .life = column_or_none(system, plan->events.life_column),
        .dt = column_or_none(system, plan->dt_column),
        .now = {split(sim->now.start), split(sim->now.length), split(sim->now.end)},
        .step = {split((double)sim->steps), split(sim->effect->info.step_rate)},
        .poses = {sim->motion.from, sim->motion.to},
        .tallies = system->tallies,
        .sums = system->tally_sums,
    };
    list_columns(system, COLUMN_P, made.P, 3);
    list_columns(system, COLUMN_VEL, made.vel, 3);
    list_columns(system, plan->events.start_column, made.start, 3);
    list_columns(system, plan->events.hit_column, made.hit, COUNT_OF(made.hit));
    return made;
}

static space_change change_between(const gpu_sim *device, bool from_local, bool to_local) {
    if (from_local == to_local || !device->sim->motion.is_posed)
        return SAME_SPACE;
    return from_local ? INTO_WORLD : INTO_LOCAL;
}

static void tell(const gpu_sim *device, const gpu_system *system, gpu_program *const *programs,
                 const telling *told, control_arguments growth) {
    mote_gpu_dispatch_over(programs[0], told, told->rows);
    mote_gpu_scan(&system->scan, GPU_SUM_WORDS, told->tallies, told->sums, system->tally_count);
    mote_gpu_dispatch_over(programs[1], told, told->rows);

    growth.most = told->most;
    growth.total = told->sums + group_count(system);
    mote_gpu_dispatch(device->control, &growth, 1);
}

static void report(const gpu_sim *device, const gpu_system *system, telling told) {
    const particle_system *plan = system->group->system;
    told.raised_mask = (uint32_t)(plan->events.reported & RAISED_EVENTS);
    told.change = change_between(device, plan->is_local, false);
    told.list = system->events;
    told.length = COUNTER(system, event_count);
    told.most = plan->max_events;
    tell(device, system, device->tell, &told,
         (control_arguments){.task = TASK_ADD_EVENTS, .counters = system->counters});
}

static const emitter *emitter_of(const gpu_sim *device, listener at) {
    return &device->sim->effect->systems[at.system].emitters.items[at.emitter];
}

static void feed(const gpu_sim *device, const gpu_system *system, listener to, telling told) {
    const gpu_system *children = &device->systems[to.system];
    const particle_system *plan = children->group->system;
    const gpu_emitter *queue = &children->emitters[to.emitter];
    const emitter *from = emitter_of(device, to);
    int64_t first = children->group->next_substep;
    int64_t last = queue->due == GPU_NO_ARRAY ? first : first + plan->info.substeps - 1;

    told.change = change_between(device, system->group->system->is_local, plan->is_local);
    told.list = queue->litters;
    told.length = EMITTER_COUNTER(queue, waiting) + GPU_EXTENT_COUNT;
    told.most = children->group->emitters[to.emitter].most_waiting;
    told.litter_size = litter_size(from);
    told.window[0] = split(from->schedule.start);
    told.window[1] = split(fmin(from->schedule.stop, 1e300));
    told.children_rate = split(device->sim->effect->info.step_rate * plan->info.substeps);
    told.children_substeps[0] = split((double)first);
    told.children_substeps[1] = split((double)last);
    told.aligns = from->source->aligns;
    told.inherited_count = from->source->inherited.count;
    told.inherited = queue->inherited;
    told.inherited_columns = queue->parents_columns;

    control_arguments growth = {.task = TASK_ADD_LITTERS,
                                .counters = children->counters,
                                .emitter = queue->counters,
                                .wanted = {told.litter_size}};
    if (told.litter_size > 0)
        tell(device, system, from->source->event == EVENT_TRAIL ? device->shed : device->tell,
             &told, growth);
}

// A `number` of 0 stands for all that are raised.
static void announce(gpu_sim *device, const gpu_system *system, telling told, int number) {
    const system_events *events = &system->group->system->events;
    uint64_t kinds = number == 0 ? RAISED_EVENTS : EVENT_BIT(number);
    if (!(events->heard & kinds))
        return;

    mote_gpu_work_on_device(device);
    told.number = number;
    if (events->reported & kinds)
        report(device, system, told);

    for (int i = 0; i < events->listeners.count; i++) {
        uint64_t heard = EVENT_BIT(emitter_of(device, events->listeners.items[i])->source->event);
        told.raised_mask = (uint32_t)(heard & RAISED_EVENTS);
        if (heard & kinds)
            feed(device, system, events->listeners.items[i], told);
    }
}

static void announce_raised(gpu_sim *device, const gpu_system *system, telling told,
                            const stage *ran) {
    if (!ran->raises)
        return;

    told.raised = system->columns[ran->event_column];
    announce(device, system, told, 0);
}

void mote_gpu_announce_births(gpu_sim *device, gpu_system *system, const stage *birth) {
    telling told = begin_telling(device, system, COUNTER(system, brood));
    told.is_at_birth = true;
    announce(device, system, told, MOTE_EVENT_BIRTH);
    announce_raised(device, system, told, birth);
}

void mote_gpu_announce_stillborn(gpu_sim *device, gpu_system *system) {
    telling told = begin_telling(device, system, COUNTER(system, newborn));
    told.is_at_birth = true;
    announce(device, system, told, MOTE_EVENT_DEATH);
}

static void shed_trails(gpu_sim *device, const gpu_system *system, listener to, telling told) {
    mote_sim *sim = device->sim;
    gpu_system *children = &device->systems[to.system];
    const emitter *from = emitter_of(device, to);
    if (sim->now.end <= from->schedule.start || sim->now.start >= from->schedule.stop)
        return;

    int input = from->schedule.per_metre;
    told.rate = split(mote_integrate_rate(sim, children->group, from, sim->now) / sim->now.length);
    told.per_metre = split(input == NO_INPUT ? 0 : float_of_bits(sim->inputs[input]));
    told.owed = system->columns[from->source->owed_column];
    told.dropped = COUNTER(children, dropped);

    // So that their sum fits a word.
    told.most_each = MIN((uint32_t)children->group->capacity,
                         (UINT32_MAX - MAX_POINTS) / MAX(system->group->capacity, 1));
    mote_gpu_work_on_device(device);
    feed(device, system, to, told);
}

void mote_gpu_announce_step(gpu_sim *device, gpu_system *system) {
    const particle_system *plan = system->group->system;
    telling told = begin_telling(device, system, COUNTER(system, rows));
    announce_raised(device, system, told, &plan->step);
    announce(device, system, told, MOTE_EVENT_COLLISION);
    announce(device, system, told, MOTE_EVENT_DEATH);

    for (int i = 0; i < plan->events.listeners.count; i++)
        if (emitter_of(device, plan->events.listeners.items[i])->source->event == EVENT_TRAIL)
            shed_trails(device, system, plan->events.listeners.items[i], told);
}
