// Adds, removes, copies and shows rows, by the rules of births.c, children.c, deaths.c and
// interpolate.c in src/sim.
#include "backend/gpu/executor.h"

typedef struct copy_arguments {
    gpu_array rows;
    gpu_pairs pairs;
    gpu_array file_row;
    uint32_t file_rows;
} copy_arguments;

typedef struct death_arguments {
    gpu_array counters, dead, sums, columns;
    uint32_t column_count;
} death_arguments;

typedef struct litter_arguments {
    gpu_array counters, emitter, litters, inherited, due, columns;
    uint32_t litter_size, frame_size, inherited_count;
    uint32_t substep, is_first_substep;
} litter_arguments;

typedef struct show_arguments {
    gpu_array rows, before[3], after[3], shown[3];
    float blend;
    mote_vec3 position;
    mote_quat rotation;
    uint32_t is_carried;
} show_arguments;

gpu_program *mote_gpu_own_program(gpu_sim *device, const char *name, const char *variant,
                                  size_t argument_size) {
    return mote_gpu_variant(&device->heap, (gpu_variant){name, variant}, device->definitions,
                            argument_size);
}

void mote_gpu_add_row_programs(gpu_sim *device) {
    gpu_heap *heap = &device->heap;
    device->copy = mote_gpu_program(heap, "copy.comp", "", sizeof(copy_arguments));
    device->show = mote_gpu_program(heap, "show.comp", "", sizeof(show_arguments));
    device->control =
        mote_gpu_own_program(device, "control.comp", "CONTROL", sizeof(control_arguments));
    device->close_gaps =
        mote_gpu_own_program(device, "deaths.comp", "CLOSE_GAPS", sizeof(death_arguments));
    device->clear_marks =
        mote_gpu_own_program(device, "deaths.comp", "CLEAR_MARKS", sizeof(death_arguments));

    bool has_children = false;
    for (int i = 0; i < device->sim->effect->info.system_count; i++)
        has_children |= device->sim->effect->systems[i].events.listeners.count > 0;
    if (!has_children)
        return;

    device->sift = mote_gpu_own_program(device, "litters.comp", "SIFT", sizeof(litter_arguments));
    device->lay_litters =
        mote_gpu_own_program(device, "litters.comp", "LAY", sizeof(litter_arguments));
}

void mote_gpu_copy_rows(const gpu_sim *device, gpu_pairs pairs, gpu_array rows) {
    if (pairs.count > 0)
        mote_gpu_dispatch_over(device->copy, &(copy_arguments){.rows = rows, .pairs = pairs}, rows);
}

static control_arguments admission(const gpu_sim *device, const gpu_system *system, int index,
                                   control_task task, int64_t wanted) {
    const table *file = &system->group->system->emitters.items[index].file;
    return (control_arguments){.task = task,
                               .counters = system->counters,
                               .emitter = system->emitters[index].counters,
                               .inputs = device->inputs,
                               .most = system->group->capacity,
                               .wanted = {(uint32_t)wanted, (uint32_t)(wanted >> 32)},
                               .file_rows = file->row_count};
}

static void set_up_brood(gpu_sim *device, gpu_system *system, int index) {
    const emitter *from = &system->group->system->emitters.items[index];
    const gpu_emitter *own = &system->emitters[index];
    gpu_array brood_rows = COUNTER(system, brood);
    copy_arguments file = {brood_rows, own->file, EMITTER_COUNTER(own, file_row),
                           from->file.row_count};
    if (own->file.count > 0)
        mote_gpu_dispatch_over(device->copy, &file, brood_rows);

    mote_gpu_run_stage(device, system, &from->birth, brood_rows);
    mote_gpu_admit(device, system);
    mote_gpu_announce_births(device, system, &from->birth);
}

// The inputs go first, as the device writes its own among them.
void mote_gpu_give_birth(gpu_sim *device, gpu_system *system, int index, spawn_batch births) {
    uint32_t *inputs = device->sim->inputs;
    mote_set_pose_inputs(device->sim);
    inputs[INPUT_FIRST_DT] = bits_of_float((float)births.first_dt);
    inputs[INPUT_DT_SPACING] = bits_of_float((float)births.spacing);
    inputs[INPUT_ID_STRIDE] = 1;
    mote_gpu_work_on_device(device);

    control_arguments admit =
        admission(device, system, index, births.tops_up ? TASK_TOP_UP : TASK_ADMIT, births.count);
    mote_gpu_dispatch(device->control, &admit, 1);
    set_up_brood(device, system, index);
}

// Litters stay in their queue until the last substep that any can be due in.
void mote_gpu_bear_children(gpu_sim *device, gpu_system *system, int index) {
    const system_state *group = system->group;
    const emitter *from = &group->system->emitters.items[index];
    const gpu_emitter *own = &system->emitters[index];
    int64_t within_step = group->next_substep - device->sim->steps * group->system->info.substeps;
    litter_arguments litters = {.counters = system->counters,
                                .emitter = own->counters,
                                .litters = own->litters,
                                .inherited = own->inherited,
                                .due = own->due,
                                .columns = own->childrens_columns,
                                .litter_size = litter_size(from),
                                .frame_size = from->source->aligns ? FRAME_SIZE : FRAME_TURN,
                                .inherited_count = from->source->inherited.count,
                                .substep = (uint32_t)(group->next_substep - 1),
                                .is_first_substep = within_step == 1};
    device->sim->inputs[INPUT_ID_STRIDE] = 1;
    mote_gpu_work_on_device(device);

    gpu_array waiting = EMITTER_COUNTER(own, waiting);
    if (own->due != GPU_NO_ARRAY) {
        mote_gpu_dispatch_over(device->sift, &litters, waiting);
        mote_gpu_scan(&system->scan, GPU_SUM_WORDS, own->due, own->due, waiting + GPU_EXTENT_COUNT);
    }

    control_arguments admit =
        admission(device, system, index, TASK_ADMIT_CHILDREN, litters.litter_size);
    admit.total = own->due;
    admit.empties_queue = own->due == GPU_NO_ARRAY || within_step == group->system->info.substeps;
    mote_gpu_dispatch(device->control, &admit, 1);
    mote_gpu_dispatch_over(device->lay_litters, &litters, COUNTER(system, brood));
    set_up_brood(device, system, index);
}

// With no dead, every one of these but the first is empty.
void mote_gpu_remove_dead(const gpu_sim *device, const gpu_system *system) {
    control_arguments plan = {.task = TASK_PLAN_DEATHS, .counters = system->counters};
    death_arguments deaths = {system->counters, system->dead, system->dead_sums, system->kept,
                              system->kept_count};
    mote_gpu_dispatch(device->control, &plan, 1);
    mote_gpu_scan(&system->scan, GPU_SUM_BITS, system->dead, system->dead_sums,
                  COUNTER(system, marks) + GPU_EXTENT_COUNT);
    mote_gpu_dispatch_over(device->close_gaps, &deaths, COUNTER(system, tail));
    mote_gpu_dispatch_over(device->clear_marks, &deaths, COUNTER(system, marks));
}

void mote_gpu_show(const gpu_sim *device, gpu_system *system, float blend) {
    const mote_sim *sim = device->sim;
    const particle_system *plan = system->group->system;
    const gpu_array *positions = system->columns + COLUMN_P;
    const gpu_array *last = system->columns + plan->all_columns;
    show_arguments show = {.rows = COUNTER(system, rows),
                           .blend = sim->interpolates ? blend : 1.0f,
                           .position = sim->motion.goal.position,
                           .rotation = sim->motion.goal.rotation,
                           .is_carried = plan->is_local && sim->motion.is_posed};

    if (show.blend < 1.0f || show.is_carried) {
        memcpy(show.before, last, sizeof show.before);
        memcpy(show.after, positions, sizeof show.after);
        memcpy(show.shown, last + 3, sizeof show.shown);
        mote_gpu_dispatch_over(device->show, &show, show.rows);
        positions = last + 3;
    }

    const gpu_heap *heap = &device->heap;
    size_t rows = (size_t)system->group->capacity;
    system->shown = (mote_gl_points){mote_gpu_range(heap, show.rows + GPU_EXTENT_COUNT, 1),
                                     mote_gpu_range(heap, system->columns[COLUMN_ID], rows),
                                     mote_gpu_range(heap, positions[0], rows),
                                     mote_gpu_range(heap, positions[1], rows),
                                     mote_gpu_range(heap, positions[2], rows)};
}
