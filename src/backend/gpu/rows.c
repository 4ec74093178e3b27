// Adds, removes, copies and shows rows, by the rules of births.c, children.c and deaths.c in
// sim/lifecycle, and of sim/interpolate.c.
#include "backend/gpu/executor.h"

typedef struct copy_arguments {
    gpu_array rows;
    gpu_pairs pairs;
    gpu_array file_row;
    uint32_t file_rows;
} copy_arguments;

typedef struct death_arguments {
    gpu_array counters;
    gpu_marks dead;
    gpu_array columns;
    uint32_t column_count, recounts;
} death_arguments;

typedef struct request_arguments {
    gpu_array counters, emitter, requests, inherited, due, columns, strands;
    uint32_t request_size, frame_size, inherited_count, strand;
    uint32_t substep, substep_count, is_first_substep;
} request_arguments;

typedef struct show_arguments {
    gpu_array rows, blended;
    uint32_t blended_count;
    float blend;
    mote_vec3 position;
    mote_quat rotation;
    mote_vec3 scale;
    uint32_t to_world;
} show_arguments;

gpu_program *mote_gpu_executor_program(gpu_sim *device, const char *name, const char *variant,
                                       size_t argument_size) {
    return mote_gpu_variant(&device->heap, (gpu_variant){name, variant}, device->definitions,
                            argument_size);
}

void mote_gpu_add_row_programs(gpu_sim *device) {
    gpu_heap *heap = &device->heap;
    device->copy = mote_gpu_program(heap, "copy.comp", "", sizeof(copy_arguments));
    device->show = mote_gpu_executor_program(device, "show.comp", "SHOW", sizeof(show_arguments));
    device->control =
        mote_gpu_executor_program(device, "control.comp", "CONTROL", sizeof(control_arguments));
    device->deaths =
        mote_gpu_executor_program(device, "deaths.comp", "DEATHS", sizeof(death_arguments));

    bool has_children = false;
    for (int i = 0; i < device->sim->effect->info.system_count; i++)
        has_children |= device->sim->effect->systems[i].events.listeners.count > 0;
    if (!has_children)
        return;

    device->mark_due = mote_gpu_executor_program(device, "spawn_requests.comp", "MARK_DUE",
                                                 sizeof(request_arguments));
    device->write_request_rows = mote_gpu_executor_program(device, "spawn_requests.comp",
                                                           "WRITE_ROWS", sizeof(request_arguments));
}

void mote_gpu_copy_rows(const gpu_sim *device, gpu_pairs pairs, gpu_array rows) {
    if (pairs.count > 0)
        mote_gpu_dispatch_over(device->copy, &(copy_arguments){.rows = rows, .pairs = pairs}, rows);
}

static control_arguments admission(const gpu_sim *device, const gpu_system *system, int index,
                                   control_task task, int64_t wanted) {
    const table *file = &system->state->system->emitters.items[index].file;
    return (control_arguments){.task = task,
                               .counters = system->counters,
                               .emitter = system->emitters[index].counters,
                               .inputs = device->inputs,
                               .marked_row_count = marked_row_count(system->dead),
                               .limit = system->state->capacity,
                               .wanted = {(uint32_t)wanted, (uint32_t)(wanted >> 32)},
                               .file_rows = file->row_count};
}

static void init_spawn_batch(gpu_sim *device, gpu_system *system, int index) {
    const emitter *from = &system->state->system->emitters.items[index];
    const gpu_emitter *on_device = &system->emitters[index];
    gpu_array batch_rows = COUNTER(system, spawn_batch);
    copy_arguments file = {batch_rows, on_device->file, EMITTER_COUNTER(on_device, file_row),
                           from->file.row_count};
    if (on_device->file.count > 0)
        mote_gpu_dispatch_over(device->copy, &file, batch_rows);

    mote_gpu_run_stage(device, system, &from->birth, batch_rows);
    if (system->state->host_spawn)
        mote_gpu_copy_host_columns(device, system);
    mote_gpu_admit(device, system);
    mote_gpu_emit_birth_events(device, system, &from->birth);
}

// The inputs are uploaded first, because control.comp then overwrites some of them.
void mote_gpu_spawn(gpu_sim *device, gpu_system *system, int index, spawn_batch births) {
    uint32_t *inputs = device->sim->inputs;
    mote_set_pose_inputs(device->sim, &device->sim->motion.birth);
    inputs[INPUT_FIRST_DT] = bits_of_float((float)births.first_dt);
    inputs[INPUT_DT_SPACING] = bits_of_float((float)births.spacing);
    inputs[INPUT_ID_STRIDE] = 1;
    mote_gpu_expect_births(device, system, index, births.count);

    control_arguments admit =
        admission(device, system, index, births.tops_up ? TASK_TOP_UP : TASK_ADMIT, births.count);
    mote_gpu_dispatch(device->control, &admit, 1);
    init_spawn_batch(device, system, index);
}

// Spawn requests stay in their queue until the last substep that any can be due in.
void mote_gpu_spawn_children(gpu_sim *device, gpu_system *system, int index) {
    device->sim->inputs[INPUT_ID_STRIDE] = 1;
    mote_gpu_expect_births(device, system, index, 0);

    const system_state *state = system->state;
    const emitter *from = &state->system->emitters.items[index];
    gpu_emitter *on_device = &system->emitters[index];
    int64_t within_step = state->next_substep - device->sim->steps * substep_count(state);
    request_arguments requests = {.counters = system->counters,
                                  .emitter = on_device->counters,
                                  .requests = on_device->requests,
                                  .inherited = on_device->inherited,
                                  .due = on_device->due,
                                  .columns = on_device->child_columns,
                                  .strands = column_or_none(system, state->system->strand_column),
                                  .strand = device->sim->inputs[INPUT_STRAND],
                                  .request_size = request_size(from),
                                  .frame_size = from->source->aligns ? FRAME_SIZE : FRAME_ROTATION,
                                  .inherited_count = from->source->inherited.count,
                                  .substep = (uint32_t)(state->next_substep - 1),
                                  .substep_count = (uint32_t)substep_count(state),
                                  .is_first_substep = within_step == 1};

    gpu_array waiting = EMITTER_COUNTER(on_device, waiting);
    if (on_device->due != GPU_NO_ARRAY) {
        mote_gpu_dispatch_over(device->mark_due, &requests, waiting);
        mote_gpu_scan(&system->scan, on_device->due, on_device->due, waiting + GPU_EXTENT_COUNT);
    }

    control_arguments admit =
        admission(device, system, index, TASK_ADMIT_CHILDREN, requests.request_size);
    admit.total = on_device->due;
    admit.empties_queue = on_device->due == GPU_NO_ARRAY || within_step == substep_count(state);
    if (admit.empties_queue)
        on_device->most_waiting = 0;
    mote_gpu_dispatch(device->control, &admit, 1);
    mote_gpu_dispatch_over(device->write_request_rows, &requests, COUNTER(system, spawn_batch));
    init_spawn_batch(device, system, index);
}

void mote_gpu_remove_dead(const gpu_sim *device, gpu_system *system) {
    gpu_marks dead = system->dead;
    death_arguments deaths = {system->counters, dead, system->kept, system->kept_count, false};
    mote_gpu_dispatch(device->deaths, &deaths, dead.words);
    system->dead = (gpu_marks){dead.spare, dead.now, dead.words};
}

void mote_gpu_recount_dead(const gpu_sim *device, const gpu_system *system) {
    gpu_marks dead = system->dead;
    mote_gpu_fill(&device->heap, dead.now + dead.words, 0, dead.words);
    mote_gpu_dispatch(device->deaths, &(death_arguments){.dead = dead, .recounts = true},
                      dead.words);
}

void mote_gpu_show(const gpu_sim *device, gpu_system *system, float blend) {
    const mote_sim *sim = device->sim;
    const particle_system *plan = system->state->system;
    show_arguments show = {.rows = COUNTER(system, rows),
                           .blended = system->blended,
                           .blended_count = (uint32_t)plan->blended.count,
                           .blend = sim->interpolates ? blend : 1.0f,
                           .position = system_pose(sim, plan).position,
                           .rotation = system_pose(sim, plan).rotation,
                           .scale = system_scale(sim, plan),
                           .to_world = is_carried(sim, plan)};
    if (show.blend < 1.0f || show.to_world)
        mote_gpu_dispatch_over(device->show, &show, show.rows);

    const gpu_array *positions = system->columns + shown_column(sim, plan, COLUMN_P);
    const gpu_heap *heap = &device->heap;
    size_t rows = (size_t)system->state->capacity;
    system->shown = (mote_gl_points){mote_gpu_range(heap, show.rows + GPU_EXTENT_COUNT, 1),
                                     mote_gpu_range(heap, system->columns[COLUMN_ID], rows),
                                     mote_gpu_range(heap, positions[0], rows),
                                     mote_gpu_range(heap, positions[1], rows),
                                     mote_gpu_range(heap, positions[2], rows)};
}
