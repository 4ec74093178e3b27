// Runs the shaders that make a GPU sim's cards and instances, and puts the cards in order.
#include "render/gpu/geometry.h"

#include "render/geometry/volume.h"
#include "render/point_set.h"

// A picture in the making.
typedef struct job {
    device_geometry *device;
    const mote_drawing *drawing;
    const mote_sim *sim;
    view_uniforms eye;
} job;

static const gpu_system *system_at(const job *work, int index) {
    return system_of(work->sim, &work->sim->systems[index]);
}

// One of the sim's arrays, as the joint heap knows it.
static gpu_array joined(const job *work, gpu_array array) {
    return array == GPU_NO_ARRAY
               ? array
               : array + ((uint32_t)work->device->own.bank_count << GPU_BANK_SHIFT);
}

static gpu_array rows_of(const job *work, int system) {
    return joined(work, COUNTER(system_at(work, system), rows));
}

// Finds `count` columns, from the one with this name on.
static void find_columns(const job *work, int system, const char *name, int count,
                         gpu_array *arrays) {
    int first = name ? find_column(&work->sim->effect->systems[system], name) : NO_COLUMN;
    for (int k = 0; k < count; k++)
        arrays[k] = first == NO_COLUMN ? GPU_NO_ARRAY
                                       : joined(work, system_at(work, system)->columns[first + k]);
}

static void find_positions(const job *work, int system, gpu_array arrays[3]) {
    const mote_gl_points *shown = &system_at(work, system)->shown;
    const mote_gl_range ranges[] = {shown->x, shown->y, shown->z};
    const gpu_heap *joint = &work->device->joint;
    for (int k = 0; k < 3; k++)
        for (int bank = 0; bank < joint->bank_count; bank++)
            if (joint->buffers[bank] == ranges[k].buffer)
                arrays[k] = (uint32_t)bank << GPU_BANK_SHIFT | (uint32_t)(ranges[k].offset / 4);
}

static point_uniforms describe_points(const job *work, const layer *part) {
    const point_style *look = part->look;
    const mote_sim *sim = work->sim;
    int system = part->system;
    bool is_turned = sim->effect->systems[system].is_local && sim->motion.is_posed;
    point_uniforms points = {.rows = rows_of(work, system),
                             .next_id = joined(work, COUNTER(system_at(work, system), next_id)),
                             .tint = vec3_of(part->tint),
                             .plain_size = part->size,
                             .is_alpha = look->is_alpha,
                             .opacity = mote_clamp(look->color[3], 0, 1),
                             .facing = (int32_t)look->facing.kind,
                             .facing_direction = vec3_of(look->facing.direction),
                             .pose = is_turned ? sim->motion.goal.rotation : mote_quat_identity(),
                             .lag = (float)shown_lag(sim),
                             .shown_time = (float)shown_time(sim)};

    find_positions(work, system, points.positions);
    find_columns(work, system, "vel.x", 3, points.velocities);
    find_columns(work, system, "Cd.r", 4, points.colors);
    find_columns(work, system, look->facing.column, look->facing.kind == FACING_ROTATION ? 4 : 3,
                 points.facings);
    find_columns(work, system, "id", 1, &points.ids);
    find_columns(work, system, "pscale", 1, &points.scales);
    find_columns(work, system, "age", 1, &points.ages);
    find_columns(work, system, "life", 1, &points.lives);
    find_columns(work, system, "angle", 1, &points.angles);
    find_columns(work, system, "frame", 1, &points.frames);
    find_columns(work, system, "parent", 1, &points.parents);
    return points;
}

static deck_uniforms describe_suit(const job *work, int number) {
    const device_geometry *device = work->device;
    const device_suit *held = &device->suits.items[number];
    const point_style *look = held->of->part->look;
    const mote_geometry *frame = &work->drawing->frame;
    const lens *through = &work->drawing->through;
    mote_texture image =
        held->of->texture < 0 ? (mote_texture){1, 1, 1, NULL} : frame->textures[held->of->texture];

    deck_uniforms made = {
        .made = device->cards,
        .first_slot = device->first_slots + number,
        .places = device->places,
        .depth_keys = device->depth_keys,
        .tie_keys = device->tie_keys,
        .suit = number,
        .image = held->of->texture,
        .image_size = {(float)image.width, (float)image.height, (float)image.frames},
        .kind = (int32_t)look->kind,
        .is_from_file = look->shape == SHAPE_FROM_FILE,
        .is_shuffled = look->frames.shuffled,
        .fps = look->frames.fps,
        .streak_seconds = look->seconds,
        .taper = look->taper,
        .shadow_strength = look->shadow,
        .shutter = through->shutter,
        .earlier_position = through->earlier.position,
        .earlier_right = through->earlier.right,
        .earlier_up = through->earlier.up,
        .earlier_forward = through->earlier.forward,
        .earlier_zoom = through->earlier.zoom / through->eye.zoom,
        .strands = held->strands,
        .head_ids = held->head_ids,
        .head_rows = held->head_rows,
        .grid = device->grid,
        .spare_grid = device->spare_grid,
        .grid_fit = device->grid_fit,
        .light_color = frame->light.color,
        .ambient = frame->light.ambient,
        .shaded_area = held->of->area};
    volume_axes(&frame->light, made.grid_axes);
    if (held->head_ids != GPU_NO_ARRAY) {
        made.head_count = rows_of(work, look->head) + GPU_EXTENT_COUNT;
        find_positions(work, look->head, made.head_positions);
    }
    return made;
}

// to[i] = from[indices[i]] - less[0], over an extent.
static void gather(const job *work, gpu_array extent, gpu_array to, gpu_array from,
                   gpu_array indices, gpu_array less) {
    shuffle_arguments arguments = {TASK_GATHER, extent, to, from, indices, less};
    mote_gpu_dispatch_over(work->device->shuffle, &arguments, extent);
}

// Leaves the order of the words of `keys`, less the word at `less`, in the sort.
static void sort_by(const job *work, gpu_array extent, gpu_array keys, gpu_array indices,
                    gpu_array less) {
    const device_geometry *device = work->device;
    gather(work, extent, device->sort.keys, keys, indices, less);
    mote_gpu_copy(&device->joint, device->sort_count, extent + GPU_EXTENT_COUNT, 1);
    mote_gpu_sort(&device->sort, device->sort_count);
}

// The sort is stable, so the ties go first. Item i is then first_order[sort.order[i]].
static void sort_twice(const job *work, gpu_array extent, gpu_array keys, gpu_array ties,
                       gpu_array ties_less) {
    const device_geometry *device = work->device;
    sort_by(work, extent, ties, GPU_NO_ARRAY, ties_less);
    gather(work, extent, device->first_order, device->sort.order, GPU_NO_ARRAY, GPU_NO_ARRAY);
    sort_by(work, extent, keys, device->first_order, GPU_NO_ARRAY);
}

static void order_ribbons(const job *work, const device_suit *held) {
    const device_geometry *device = work->device;
    const point_uniforms *points = &held->arguments.points;
    sort_twice(work, points->rows, points->parents, points->ids, points->next_id);
    gather(work, points->rows, held->strands, device->first_order, device->sort.order,
           GPU_NO_ARRAY);
    if (held->head_ids == GPU_NO_ARRAY)
        return;

    int system = held->of->part->look->head;
    gpu_array heads = rows_of(work, system);
    gpu_array ids;
    find_columns(work, system, "id", 1, &ids);
    sort_by(work, heads, ids, GPU_NO_ARRAY, GPU_NO_ARRAY);
    gather(work, heads, held->head_ids, device->sort.sorted_keys, GPU_NO_ARRAY, GPU_NO_ARRAY);
    gather(work, heads, held->head_rows, device->sort.order, GPU_NO_ARRAY, GPU_NO_ARRAY);
}

// For each volume, or for the first alone. No `threads` stands for one for each of its points.
static void run_shadow_task(const job *work, uint32_t task, bool is_for_each, size_t threads) {
    const device_geometry *device = work->device;
    for (int i = 0; i < device->suits.count; i++) {
        maker_arguments *arguments = &device->suits.items[i].arguments;
        if (arguments->deck.kind != STYLE_VOLUME)
            continue;

        arguments->deck.task = task;
        if (threads > 0)
            mote_gpu_dispatch(device->shadows, arguments, threads);
        else
            mote_gpu_dispatch_over(device->shadows, arguments, arguments->points.rows);
        if (!is_for_each)
            return;
    }
}

static void cast_shadows(const job *work) {
    const device_geometry *device = work->device;
    const size_t cells = GRID_SIDE * GRID_SIDE * GRID_SIDE;
    mote_gpu_fill(&device->own, device->grid_fit, 0, GRID_FIT_WORDS);
    mote_gpu_fill(&device->own, device->grid, 0, cells);

    run_shadow_task(work, TASK_MOMENTS, true, MOMENT_GROUPS * GPU_GROUP_SIZE);
    run_shadow_task(work, TASK_FIT, false, 1);
    run_shadow_task(work, TASK_DEPOSIT, true, 0);
    for (uint32_t axis = 0; axis < 3; axis++)
        run_shadow_task(work, TASK_BLUR + axis, false, cells);
    run_shadow_task(work, TASK_SHADE, false, GRID_SIDE * GRID_SIDE);
}

static void run_makers(const job *work, device_task task) {
    const device_geometry *device = work->device;
    for (int i = 0; i < device->suits.count; i++) {
        maker_arguments *arguments = &device->suits.items[i].arguments;
        arguments->deck.task = task;
        mote_gpu_dispatch_over(arguments->deck.kind == STYLE_RIBBONS ? device->ribbons
                                                                     : device->billboards,
                               arguments, arguments->points.rows);
    }
}

static void make_cards(const job *work) {
    const device_geometry *device = work->device;
    mote_gpu_fill(&device->own, device->slots, 0, GPU_EXTENT_WORDS);
    for (int i = 0; i < device->suits.count; i++) {
        device_suit *held = &device->suits.items[i];
        held->arguments = (maker_arguments){work->eye, describe_points(work, held->of->part),
                                            describe_suit(work, i)};
        shuffle_arguments append = {TASK_APPEND, device->slots, .to = device->first_slots + i,
                                    .from = held->arguments.points.rows};
        mote_gpu_dispatch(device->shuffle, &append, 1);
        if (held->strands != GPU_NO_ARRAY)
            order_ribbons(work, held);
    }

    if (device->shadows)
        cast_shadows(work);
    if (device->places != GPU_NO_ARRAY) {
        shuffle_arguments invert = {TASK_INVERT,         device->slots,      device->places,
                                    device->first_order, device->sort.order, GPU_NO_ARRAY};
        run_makers(work, TASK_KEYS);
        sort_twice(work, device->slots, device->depth_keys, device->tie_keys, GPU_NO_ARRAY);
        mote_gpu_dispatch_over(device->shuffle, &invert, device->slots);
    }
    run_makers(work, TASK_CARDS);
}

static void make_instances(const job *work, int solid, const layer *part) {
    const device_geometry *device = work->device;
    maker_arguments arguments = {work->eye, describe_points(work, part),
                                 .deck = {.made = device->instances[solid]}};
    mote_gpu_dispatch_over(device->meshes, &arguments, arguments.points.rows);
    device->placed[solid] = (gl_items){mote_gpu_range(&device->own, device->instances[solid], 0),
                                       .counter = system_at(work, part->system)->shown.count};
}

bool mote_make_device_geometry(mote_gl_renderer *renderer, const mote_sim *sim, mote_error *error) {
    const mote_drawing *drawing = renderer->drawing;
    const gl_target *picture = &renderer->canvas->levels[0];
    job work = {renderer->device, drawing, sim,
                mote_view_uniforms(&drawing->through.eye, picture->width, picture->height)};
    work.device->memory.error = error;
    if (!mote_join_heaps(renderer, mote_gpu_sim_of(sim, NULL)))
        return false;

    if (work.device->suits.count > 0)
        make_cards(&work);
    for (int i = 0; i < drawing->frame.solid_count; i++)
        if (solid_meshes(drawing->opaque, i))
            make_instances(&work, i, solid_meshes(drawing->opaque, i));

    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    return true;
}

gl_items mote_device_cards(const mote_gl_renderer *renderer) {
    const device_geometry *device = renderer->device;
    return (gl_items){mote_gpu_range(&device->own, device->cards, 0),
                      .counter = mote_gpu_range(&device->own, device->slots + GPU_EXTENT_COUNT, 1)};
}

gl_items mote_device_instances(const mote_gl_renderer *renderer, int solid) {
    return renderer->device->placed[solid];
}
