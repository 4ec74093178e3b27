// Allocates GPU memory for a GPU sim's cards and instances, and compiles the shaders that build
// them.
#include "render/gpu/geometry.h"

#include "data/grid.h"
#include "device/shared_constants.h"
#include "render/geometry/card_layer.h"
#include "render/geometry/textures.h"

_Static_assert(sizeof(mote_card) == 4 * 27 && sizeof(mote_instance) == 4 * 14,
               "card_batch.glsl and instances.comp write these");

#define AS_NAMED(name) NAMED(name),

static const shared_integer uints[] = {NAMED(CARD_WORDS),
                                       {"INSTANCE_WORDS", WORDS_OF(mote_instance)},
                                       {"LEADER_WORDS", WORDS_OF(ribbon_leader)},
                                       NAMED(LEADER_NONE),
                                       NAMED(LEADER_PARENT),
                                       NAMED(LEADER_EMITTER),
                                       NAMED(LANE_SHIFT),
                                       DEVICE_TASKS(AS_NAMED){0}};
static const shared_integer ints[] = {NAMED(PALETTE_SIZE),    NAMED(VOLUME_SLABS),
                                      NAMED(DENSITY),         NAMED(EMISSION),
                                      NAMED(ALBEDO),          NAMED(BOKEH_FRAMES),
                                      NAMED(REPEATING_U),     NAMED(STYLE_STREAKS),
                                      NAMED(STYLE_VOLUME),    NAMED(FACING_CAMERA),
                                      NAMED(FACING_RANDOM),   NAMED(FACING_VECTOR),
                                      NAMED(FACING_ROTATION), {0}};

// Returns how many words the batch has to sort, or -1 if memory runs out.
static int add_batch(device_geometry *device, const mote_drawing *drawing,
                     const card_batch *batch) {
    const point_style *style = batch->layer->style;
    device_batch added = {.source = batch,
                          .strands = GPU_NO_ARRAY,
                          .distances = GPU_NO_ARRAY,
                          .head_ids = GPU_NO_ARRAY,
                          .head_rows = GPU_NO_ARRAY};
    int points = 0, heads = 0;
    if (style->kind == STYLE_RIBBONS) {
        points = drawing->capacities[batch->layer->system];
        added.strands = mote_gpu_array(&device->heap, points, NULL);
        added.leaders = mote_gpu_array(&device->heap, EVENT_LANE * WORDS_OF(ribbon_leader), NULL);
    }
    if (style->tile > 0)
        added.distances = mote_gpu_array(&device->heap, points, NULL);
    if (style->kind == STYLE_RIBBONS && style->head >= 0) {
        heads = drawing->capacities[style->head];
        added.head_ids = mote_gpu_array(&device->heap, heads, NULL);
        added.head_rows = mote_gpu_array(&device->heap, heads, NULL);
    }
    return PUSH(&device->memory, device->batches, added) ? MAX(points, heads) : -1;
}

static bool add_draw_list(device_geometry *device, const mote_drawing *drawing) {
    gpu_heap *heap = &device->heap;
    size_t slots = (size_t)drawing->draw_list->capacity;
    size_t tints = 0;
    for (int i = 0; i < drawing->draw_list->batches.count; i++) {
        const render_layer *layer = drawing->draw_list->batches.items[i].layer;
        tints += layer->style->multiplies ? (size_t)drawing->capacities[layer->system] : 0;
    }
    device->cards = mote_gpu_array(heap, (slots - tints) * WORDS_OF(mote_card), NULL);
    device->tints = mote_gpu_array(heap, tints * WORDS_OF(mote_card), NULL);
    device->tint_slots = mote_gpu_array(heap, GPU_EXTENT_WORDS, NULL);

    size_t sorted = 0;
    for (int i = 0; i < drawing->draw_list->batches.count; i++) {
        int words = add_batch(device, drawing, &drawing->draw_list->batches.items[i]);
        if (words < 0)
            return false;
        sorted = MAX(sorted, (size_t)words);
    }
    device->slots = mote_gpu_array(heap, GPU_EXTENT_WORDS, NULL);
    device->first_slots = mote_gpu_array(heap, device->batches.count, NULL);

    if (drawing->draw_list->is_sorted) {
        sorted = MAX(sorted, slots);
        device->destinations = mote_gpu_array(heap, slots, NULL);
        device->depth_keys = mote_gpu_array(heap, slots, NULL);
        device->tie_keys = mote_gpu_array(heap, slots, NULL);
    }
    if (sorted > 0) {
        device->sort = mote_gpu_make_sort(heap, sorted, 32);
        device->sort_count = mote_gpu_array(heap, 1, NULL);
        device->first_order = mote_gpu_array(heap, sorted, NULL);
    }
    return true;
}

static bool add_grids(device_geometry *device, const grid_layers *grids) {
    if (grids->all.count == 0)
        return true;

    size_t palette_words = (size_t)grids->all.count * 4 * PALETTE_SIZE;
    float *palettes = NEW_ARRAY(&device->memory, float, palette_words);
    int cells = 1;
    for (int i = 0; palettes && i < grids->all.count; i++) {
        const grid_layer *layer = &grids->all.items[i];
        const grid_style *style = layer->source->grid;
        memcpy(palettes + i * 4 * PALETTE_SIZE, style->palette, sizeof style->palette);
        cells = MAX(cells, style->is_volume ? cell_count(layer->grid) : 1);
    }

    gpu_heap *heap = &device->heap;
    device->palettes = mote_gpu_array(heap, palette_words, palettes);
    device->voxels = mote_gpu_array(heap, 4 * (size_t)cells, NULL);
    device->texels = mote_gpu_array(heap, 4 * (size_t)grids->most_texels, NULL);
    device->grid_cards = mote_gpu_array(heap, grids->most_cards * WORDS_OF(mote_card), NULL);
    device->image_planes = mote_gpu_array(heap, grids->all.count * WORDS_OF(image_plane), NULL);
    return palettes != NULL;
}

static void add_haze(device_geometry *device, const haze_map *haze) {
    if (!haze->table)
        return;

    device->haze_table = mote_gpu_array(&device->heap, HAZE_WORDS, NULL);
    device->deposits = mote_gpu_atomic_array(&device->heap, MOST_HAZE_CELLS, NULL);
}

static bool add_instances(device_geometry *device, const mote_drawing *drawing) {
    int count = drawing->frame.solid_count;
    device->instances = NEW_ARRAY(&device->memory, gpu_array, count + 1);
    device->instance_items = NEW_ARRAY(&device->memory, gl_items, count + 1);
    for (int i = 0; device->instances && i < count; i++)
        if (solid_meshes(drawing->opaque, i))
            device->instances[i] = mote_gpu_array(
                &device->heap, solid_capacity(drawing->opaque, i) * WORDS_OF(mote_instance), NULL);
    return device->instances && device->instance_items;
}

// Does nothing if `*program` exists already.
static void add_program(device_geometry *device, gpu_program **program, const char *file,
                        size_t argument_size) {
    if (*program)
        return;

    string_builder text = {.memory = &device->memory};
    share_uints(&text, uints);
    share_ints(&text, ints);
    device->joined_heap.failed |= text.failed;
    *program = mote_gpu_program(&device->joined_heap, file, text.bytes, argument_size);
}

static bool add_programs(device_geometry *device, const mote_drawing *drawing) {
    const size_t size = sizeof(geometry_arguments);
    if (drawing->draw_list->capacity > 0)
        add_program(device, &device->permute, "permute.comp", sizeof(permute_arguments));
    if (drawing->draw_list->grids.all.count > 0)
        add_program(device, &device->grids, "grids.comp", sizeof(grid_arguments));

    for (int i = 0; i < device->batches.count; i++) {
        style_kind kind = device->batches.items[i].source->layer->style->kind;
        if (kind == STYLE_RIBBONS)
            add_program(device, &device->ribbons, "ribbons.comp", size);
        else
            add_program(device, &device->billboards, "billboards.comp", size);
    }

    const haze_map *haze = &drawing->lights.haze;
    for (int i = 0; i < haze->sources.count; i++) {
        add_program(device, &device->haze, "haze.comp", sizeof(haze_arguments));
        if (!haze->sources.items[i].layer->grid)
            add_program(device, &device->haze_points, "haze_points.comp",
                        sizeof(haze_point_arguments));
    }

    for (int i = 0; i < drawing->frame.solid_count; i++)
        if (solid_meshes(drawing->opaque, i))
            add_program(device, &device->meshes, "instances.comp", size);
    return !device->joined_heap.failed;
}

bool mote_join_heaps(mote_gl_renderer *renderer, const gpu_sim *sim) {
    device_geometry *device = renderer->device;
    return device->joined_heap.programs.count == 0 ||
           mote_gpu_join(&device->joined_heap, &device->heap, &sim->heap, device->memory.error);
}

// What does not fit on the device is made on the CPU instead.
void mote_prepare_device_geometry(mote_gl_renderer *renderer, const mote_sim *sim) {
    mote_error failure = {0};
    arena memory = {.context = renderer->gl->context, .error = &failure};
    device_geometry *device = renderer->device = NEW(&memory, device_geometry);
    if (device) {
        *device = (device_geometry){
            .memory = memory, .resizes = renderer->drawing->resizes, .destinations = GPU_NO_ARRAY};
        device->heap = device->joined_heap =
            (gpu_heap){.gl = renderer->gl, .memory = &device->memory};
    }

    const mote_drawing *drawing = renderer->drawing;
    if (device)
        add_haze(device, &drawing->lights.haze);
    if (device && add_draw_list(device, drawing) && add_grids(device, &drawing->draw_list->grids) &&
        add_instances(device, drawing) && add_programs(device, drawing) &&
        mote_gpu_commit(&device->heap) && mote_join_heaps(renderer, mote_gpu_sim_of(sim, NULL)))
        return;

    mote_release_device_geometry(renderer);
    renderer->info.reads_back = "more geometry than the device's buffers hold";
    renderer->pool.failed = failure.status != MOTE_ERROR_LIMIT;
    if (renderer->pool.failed && renderer->pool.memory->error)
        *renderer->pool.memory->error = failure;
}

void mote_release_device_geometry(mote_gl_renderer *renderer) {
    device_geometry *device = renderer->device;
    if (!device)
        return;

    mote_gpu_release(&device->joined_heap);
    mote_gpu_release(&device->heap);
    mote_arena_release(&device->memory);
    renderer->device = NULL;
}
