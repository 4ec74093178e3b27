// Runs the shaders that make a GPU sim's cards and instances, and puts the cards in order.
#include "render/gpu/geometry.h"

#include "data/grid.h"
#include "render/point_set.h"

// The inputs of one frame.
typedef struct job {
    device_geometry *device;
    const mote_drawing *drawing;
    const mote_sim *sim;
    view_uniforms eye;
} job;

static const gpu_system *system_at(const job *work, int index) {
    return system_of(work->sim, &work->sim->systems[index]);
}

// The handle in the joined heap of one of the sim's arrays.
static gpu_array in_joined_heap(const job *work, gpu_array array) {
    return array == GPU_NO_ARRAY
               ? array
               : array + ((uint32_t)work->device->heap.bank_count << GPU_BANK_SHIFT);
}

static gpu_array rows_of(const job *work, int system) {
    return in_joined_heap(work, COUNTER(system_at(work, system), rows));
}

// Finds the values to show of `count` columns, from `first` on.
static void find_shown(const job *work, int system, int first, int count, gpu_array *arrays) {
    first = shown_column(work->sim, &work->sim->effect->systems[system], first);
    for (int k = 0; k < count; k++)
        arrays[k] = first == NO_COLUMN
                        ? GPU_NO_ARRAY
                        : in_joined_heap(work, system_at(work, system)->columns[first + k]);
}

static void find_columns(const job *work, int system, const char *name, int count,
                         gpu_array *arrays) {
    find_shown(work, system, find_column(&work->sim->effect->systems[system], name), count, arrays);
}

static point_uniforms point_uniforms_of(const job *work, const render_layer *layer) {
    const point_style *style = layer->style;
    const mote_sim *sim = work->sim;
    int system = layer->system;
    point_uniforms points = {.rows = rows_of(work, system),
                             .next_id =
                                 in_joined_heap(work, COUNTER(system_at(work, system), next_id)),
                             .tint = vec3_of(layer->tint),
                             .base_size = layer->size * sim_scale(sim).y,
                             .is_alpha = style->is_alpha,
                             .opacity = mote_clamp(style->color[3], 0, 1),
                             .facing = (int32_t)style->facing.kind,
                             .facing_direction = vec3_of(style->facing.direction),
                             .pose = system_pose(sim, &sim->effect->systems[system]).rotation,
                             .pose_scale = system_scale(sim, &sim->effect->systems[system]),
                             .lag = (float)shown_lag(sim),
                             .shown_time = (float)shown_time(sim)};

    find_shown(work, system, COLUMN_P, 3, points.positions);
    find_columns(work, system, "vel.x", 3, points.velocities);
    find_shown(work, system, motion_of(&sim->effect->systems[system]), 3, points.motions);
    find_columns(work, system, style->scale_column ? style->scale_column : "", 2,
                 points.axis_scales);
    find_columns(work, system, "Cd.r", 4, points.colors);
    find_shown(work, system, facing_column(&sim->effect->systems[system], &style->facing),
               style->facing.kind == FACING_ROTATION ? 4 : 3, points.facings);
    find_columns(work, system, "id", 1, &points.ids);
    find_columns(work, system, "pscale", 1, &points.scales);
    find_columns(work, system, "age", 1, &points.ages);
    find_columns(work, system, "life", 1, &points.lives);
    find_columns(work, system, "angle", 1, &points.angles);
    find_columns(work, system, "frame", 1, &points.frames);
    find_shown(work, system, sim->effect->systems[system].looks.seed, 1, &points.seeds);
    find_columns(work, system, "parent", 1, &points.parents);
    return points;
}

static batch_uniforms batch_uniforms_of(const job *work, int number) {
    const device_geometry *device = work->device;
    const device_batch *batch = &device->batches.items[number];
    const point_style *style = batch->source->layer->style;
    const mote_geometry *frame = &work->drawing->frame;
    const frame_camera *lens = &work->drawing->lens;
    mote_texture image = batch->source->texture < 0 ? (mote_texture){1, 1, 1, NULL}
                                                    : frame->textures[batch->source->texture];

    batch_uniforms uniforms = {
        .results = style->multiplies ? device->tints : device->cards,
        .first_slot = device->first_slots + number,
        .destinations = style->multiplies ? GPU_NO_ARRAY : device->destinations,
        .depth_keys = device->depth_keys,
        .tie_keys = device->tie_keys,
        .batch_index = number,
        .image_planes = device->image_planes,
        .plane_count = (uint32_t)work->drawing->draw_list->grids.plane_count,
        .image = batch->source->texture,
        .image_size = {(float)image.width, (float)image.height, (float)image.frames},
        .kind = (int32_t)style->kind,
        .is_from_file = style->shape == SHAPE_FROM_FILE,
        .is_shuffled = style->frames.shuffled,
        .is_tile = batch->source->is_tile,
        .fps = style->frames.fps,
        .streak_seconds = style->seconds,
        .taper = style->taper,
        .shadow_strength = style->shadow,
        .bokeh = batch->source->bokeh,
        .is_adjusted = is_adjusted(style),
        .layer_scale = {style->scale[0], style->scale[1]},
        .pivot = {style->pivot[0], style->pivot[1]},
        .given_softness = style->softness,
        .given_near_fade = style->near_fade,
        .tile_length = style->tile * sim_scale(work->sim).y,
        .shutter = lens->shutter,
        .paint = lens->paint,
        .distances = batch->distances,
        .earlier_position = lens->earlier.position,
        .earlier_right = lens->earlier.right,
        .earlier_up = lens->earlier.up,
        .earlier_forward = lens->earlier.forward,
        .earlier_zoom = lens->earlier.zoom / lens->eye.zoom,
        .strands = batch->strands,
        .head_ids = batch->head_ids,
        .head_rows = batch->head_rows,
        .haze_table = device->haze_table,
        .stage_centre = work->drawing->lights.centre,
        .light_color = work->drawing->lights.key.color,
        .ambient = work->drawing->lights.key.ambient,
        .has_other_lights = has_other_lights(&work->drawing->lights)};
    if (batch->head_ids != GPU_NO_ARRAY) {
        uniforms.head_count = rows_of(work, style->head) + GPU_EXTENT_COUNT;
        const particle_system *systems = work->sim->effect->systems;
        int first =
            head_column(work->sim, &systems[batch->source->layer->system], &systems[style->head]);
        int jumps = systems[style->head].events.jumps_column;
        uniforms.head_jumps =
            jumps == NO_COLUMN ? GPU_NO_ARRAY
                               : in_joined_heap(work, system_at(work, style->head)->columns[jumps]);
        for (int k = 0; k < 3; k++)
            uniforms.head_positions[k] =
                in_joined_heap(work, system_at(work, style->head)->columns[first + k]);
    }
    return uniforms;
}

// to[i] = from[indices[i]] - less[0], over an extent.
static void gather(const job *work, gpu_array extent, gpu_array to, gpu_array from,
                   gpu_array indices, gpu_array bias) {
    permute_arguments arguments = {TASK_GATHER, extent, to, from, indices, bias};
    mote_gpu_dispatch_over(work->device->permute, &arguments, extent);
}

// Sorts the words of `keys`, minus the word at `bias`. The result is in `device->sort`.
static void sort_by(const job *work, gpu_array extent, gpu_array keys, gpu_array indices,
                    gpu_array bias) {
    const device_geometry *device = work->device;
    gather(work, extent, device->sort.keys, keys, indices, bias);
    mote_gpu_copy(&device->joined_heap, device->sort_count, extent + GPU_EXTENT_COUNT, 1);
    mote_gpu_sort(&device->sort, device->sort_count);
}

// The sort is stable, so the ties go first. Item i is then first_order[sort.order[i]].
static void sort_twice(const job *work, gpu_array extent, gpu_array keys, gpu_array ties,
                       gpu_array ties_bias) {
    const device_geometry *device = work->device;
    sort_by(work, extent, ties, GPU_NO_ARRAY, ties_bias);
    gather(work, extent, device->first_order, device->sort.order, GPU_NO_ARRAY, GPU_NO_ARRAY);
    sort_by(work, extent, keys, device->first_order, GPU_NO_ARRAY);
}

static void send_leaders(const job *work, device_batch *batch) {
    int system = batch->source->layer->system;
    const system_state *state = &work->sim->systems[system];
    batch_uniforms *uniforms = &batch->arguments.batch;
    ribbon_leader leaders[EVENT_LANE];
    uniforms->leaders = batch->leaders;
    uniforms->leader_count = (uint32_t)mote_find_leaders(work->sim, state, leaders);
    mote_gpu_upload(&work->device->heap, batch->leaders, leaders,
                    uniforms->leader_count * WORDS_OF(ribbon_leader));
    find_shown(work, system, state->system->strand_column, 1, &uniforms->strand_numbers);
}

// `strands` holds the sort's keys, until it gets the result.
static void order_ribbons(const job *work, device_batch *batch) {
    const device_geometry *device = work->device;
    const point_uniforms *points = &batch->arguments.points;
    send_leaders(work, batch);
    batch->arguments.batch.task = TASK_RIBBON_KEYS;
    mote_gpu_dispatch_over(device->ribbons, &batch->arguments, points->rows);
    sort_twice(work, points->rows, batch->strands, points->ids, points->next_id);
    gather(work, points->rows, batch->strands, device->first_order, device->sort.order,
           GPU_NO_ARRAY);
    if (batch->head_ids == GPU_NO_ARRAY)
        return;

    int system = batch->source->layer->style->head;
    gpu_array heads = rows_of(work, system);
    gpu_array ids;
    find_columns(work, system, "id", 1, &ids);
    sort_by(work, heads, ids, GPU_NO_ARRAY, GPU_NO_ARRAY);
    gather(work, heads, batch->head_ids, device->sort.sorted_keys, GPU_NO_ARRAY, GPU_NO_ARRAY);
    gather(work, heads, batch->head_rows, device->sort.order, GPU_NO_ARRAY, GPU_NO_ARRAY);
}

static void dispatch_batches(const job *work, device_task task) {
    const device_geometry *device = work->device;
    for (int i = 0; i < device->batches.count; i++) {
        geometry_arguments *arguments = &device->batches.items[i].arguments;
        const card_batch *batch = device->batches.items[i].source;
        if (!has_cards_for(batch, &work->drawing->lens) ||
            (task == TASK_KEYS && batch->layer->style->multiplies) ||
            (task == TASK_RIBBON_LENGTHS && arguments->batch.distances == GPU_NO_ARRAY))
            continue;

        arguments->batch.task = task;
        mote_gpu_dispatch_over(arguments->batch.kind == STYLE_RIBBONS ? device->ribbons
                                                                      : device->billboards,
                               arguments, arguments->points.rows);
    }
}

static grid_arguments grid_arguments_of(const job *work, int number) {
    const device_geometry *device = work->device;
    const grid_layer *layer = &work->drawing->draw_list->grids.all.items[number];
    const mote_texture *texture = &work->drawing->frame.textures[layer->texture];
    grid_arguments arguments = {{device->haze_table, device->deposits, {0}},
                                TASK_VOXELS,
                                .palette = device->palettes + number * 4 * PALETTE_SIZE,
                                .voxels = device->voxels,
                                .texels = device->texels + 4 * layer->first_texel,
                                .texture_size = {texture->width, texture->height},
                                .uniforms = layer->uniforms};
    const gpu_array *columns = system_at(work, layer->source->system)->columns;
    for (int k = 0; k < GRID_COLUMNS; k++)
        arguments.columns[k] = in_joined_heap(work, columns[MAX(layer->columns[k], 0)]);
    return arguments;
}

static void run_haze_task(void *own, const haze_task *which, const haze_source *from) {
    const job *work = own;
    const device_geometry *device = work->device;
    const grid_layers *grids = &work->drawing->draw_list->grids;
    haze_uniforms haze = {device->haze_table, device->deposits, *which};
    bool measures = which->which == HAZE_MEASURE;

    if (!from) {
        haze_arguments arguments = {work->drawing->lights.uniforms, haze};
        arguments.lights.shadow_side = HAZE_SHADOW_SIDE;
        mote_gpu_dispatch(device->haze, &arguments,
                          which->which < HAZE_BLUR ? GPU_GROUP_SIZE : MOST_HAZE_CELLS);
    } else if (from->layer->grid) {
        int number = grid_layer_number(grids, from->layer);
        grid_arguments arguments = grid_arguments_of(work, number);
        arguments.haze = haze;
        mote_gpu_dispatch(device->grids, &arguments,
                          measures ? MOMENT_PARTS : cell_count(grids->all.items[number].grid));
    } else {
        haze_point_arguments arguments = {work->eye, point_uniforms_of(work, from->layer), haze};
        if (measures)
            mote_gpu_dispatch(device->haze_points, &arguments, MOMENT_PARTS);
        else
            mote_gpu_dispatch_over(device->haze_points, &arguments, arguments.points.rows);
    }
}

static void fill_haze(mote_gl_renderer *renderer, job *work) {
    const lighting *lights = &work->drawing->lights;
    const device_geometry *device = work->device;
    if (renderer->smoke_shadows) {
        mote_gl_update_solids(renderer, true);
        mote_gl_draw_shadows(renderer, 0, renderer->smoke_shadows, renderer->smoke_shadow_depths);
        mote_gpu_copy_from_texture(renderer->gl,
                                   mote_gpu_range(&device->heap, device->haze_table + HAZE_SHADOWS,
                                                  HAZE_MOMENTS - HAZE_SHADOWS),
                                   renderer->smoke_shadows);
    }

    if (lights->haze.has_matter)
        mote_gpu_fill(&device->heap, device->deposits, 0, MOST_HAZE_CELLS);
    mote_run_haze_tasks(&lights->haze, lights->centre, run_haze_task, work);
    if (renderer->haze)
        mote_gpu_copy_to_texture(renderer->gl, renderer->haze, 0,
                                 mote_gpu_range(&device->heap, device->haze_table,
                                                (size_t)haze_rows(&lights->haze) * HAZE_WIDTH));
}

static void paint_grid(const job *work, int number) {
    const device_geometry *device = work->device;
    const grid_layer *layer = &work->drawing->draw_list->grids.all.items[number];
    const mote_texture *texture = &work->drawing->frame.textures[layer->texture];
    grid_arguments arguments = grid_arguments_of(work, number);
    bool is_volume = layer->source->grid->is_volume;
    if (is_volume)
        mote_gpu_dispatch(device->grids, &arguments, cell_count(layer->grid));
    arguments.task = is_volume ? TASK_MARCH : TASK_IMAGE;
    mote_gpu_dispatch(device->grids, &arguments,
                      (size_t)texture->width * texture->height * texture->frames);
}

static uint32_t grid_card_count(const job *work) {
    return work->drawing->lens.paint > 0 ? 0 : (uint32_t)work->drawing->draw_list->grids.card_count;
}

// Grids' cards take the first slots.
static void start_slots(const job *work) {
    const device_geometry *device = work->device;
    const grid_layers *grids = &work->drawing->draw_list->grids;
    uint32_t count = grid_card_count(work), extent[GPU_EXTENT_WORDS];
    mote_gpu_make_extent(0, extent);
    if (work->drawing->draw_list->multiplies)
        mote_gpu_upload(&device->heap, device->tint_slots, extent, GPU_EXTENT_WORDS);
    mote_gpu_make_extent(count, extent);
    mote_gpu_upload(&device->heap, device->slots, extent, GPU_EXTENT_WORDS);
    if (count == 0)
        return;

    mote_gpu_upload(&device->heap, device->grid_cards, grids->cards, count * WORDS_OF(mote_card));
    if (grids->plane_count > 0)
        mote_gpu_upload(&device->heap, device->image_planes, grids->planes,
                        grids->plane_count * WORDS_OF(image_plane));
    if (device->destinations != GPU_NO_ARRAY) {
        mote_gpu_upload(&device->heap, device->depth_keys, grids->keys, count);
        mote_gpu_fill(&device->heap, device->tie_keys, 0, count);
    }
}

static void make_cards(const job *work) {
    const device_geometry *device = work->device;
    start_slots(work);
    for (int i = 0; i < device->batches.count; i++) {
        device_batch *batch = &device->batches.items[i];
        if (!has_cards_for(batch->source, &work->drawing->lens))
            continue;

        batch->arguments = (geometry_arguments){
            work->eye, point_uniforms_of(work, batch->source->layer), batch_uniforms_of(work, i)};
        permute_arguments append = {
            TASK_APPEND,
            batch->source->layer->style->multiplies ? device->tint_slots : device->slots,
            .to = device->first_slots + i, .from = batch->arguments.points.rows};
        mote_gpu_dispatch(device->permute, &append, 1);
        if (batch->strands != GPU_NO_ARRAY)
            order_ribbons(work, batch);
    }

    if (device->destinations != GPU_NO_ARRAY) {
        permute_arguments invert = {TASK_INVERT,         device->slots,      device->destinations,
                                    device->first_order, device->sort.order, GPU_NO_ARRAY};
        dispatch_batches(work, TASK_KEYS);
        sort_twice(work, device->slots, device->depth_keys, device->tie_keys, GPU_NO_ARRAY);
        mote_gpu_dispatch_over(device->permute, &invert, device->slots);
    }
    dispatch_batches(work, TASK_RIBBON_LENGTHS);
    dispatch_batches(work, TASK_CARDS);

    uint32_t placed = grid_card_count(work);
    permute_arguments place = {TASK_PLACE,         device->slots,        device->cards,
                               device->grid_cards, device->destinations, placed};
    if (placed > 0)
        mote_gpu_dispatch(device->permute, &place, placed * WORDS_OF(mote_card));
}

static void make_instances(const job *work, int solid, const render_layer *layer) {
    const device_geometry *device = work->device;
    geometry_arguments arguments = {work->eye, point_uniforms_of(work, layer),
                                    .batch = {.results = device->instances[solid]}};
    mote_gpu_dispatch_over(device->meshes, &arguments, arguments.points.rows);
    device->instance_items[solid] =
        (gl_items){mote_gpu_range(&device->heap, device->instances[solid], 0),
                   {.counter = system_at(work, layer->system)->shown.count}};
}

bool mote_make_device_geometry(mote_gl_renderer *renderer, const mote_sim *sim, mote_error *error) {
    const mote_drawing *drawing = renderer->drawing;
    job work = {renderer->device, drawing, sim,
                view_uniforms_of(&drawing->lens.eye, renderer->framebuffer)};
    work.device->memory.error = error;
    if (!mote_join_heaps(renderer, mote_gpu_sim_of(sim, NULL)))
        return false;

    if (drawing->lens.paint > 0) {
        make_cards(&work);
        return true;
    }

    for (int i = 0; i < drawing->frame.solid_count; i++)
        if (solid_meshes(drawing->opaque, i))
            make_instances(&work, i, solid_meshes(drawing->opaque, i));
    if (drawing->lights.haze.table)
        fill_haze(renderer, &work);

    const grid_layers *grids = &drawing->draw_list->grids;
    for (int i = 0; i < grids->all.count; i++)
        if (grids->all.items[i].is_seen)
            paint_grid(&work, i);
    if (grids->texel_count > 0)
        mote_gpu_copy_to_texture(renderer->gl, renderer->grid_texels, 0,
                                 mote_gpu_range(&work.device->heap, work.device->texels,
                                                4 * (size_t)grids->texel_count));

    if (drawing->draw_list->capacity > 0)
        make_cards(&work);
    return true;
}

gl_items mote_device_cards(const mote_gl_renderer *renderer, bool multiplying) {
    const device_geometry *device = renderer->device;
    gpu_array extent = multiplying ? device->tint_slots : device->slots;
    return (gl_items){mote_gpu_range(&device->heap, multiplying ? device->tints : device->cards, 0),
                      {.counter = mote_gpu_range(&device->heap, extent + GPU_EXTENT_COUNT, 1)}};
}

gl_items mote_device_instances(const mote_gl_renderer *renderer, int solid) {
    return renderer->device->instance_items[solid];
}
