// Takes the device's memory for a GPU sim's cards and instances, and compiles what makes them.
#include "render/gpu/geometry.h"

#include "device/shader_text.h"
#include "device/shared_constants.h"

_Static_assert(sizeof(mote_card) == 4 * 27 && sizeof(mote_instance) == 4 * 14,
               "draw/deck.glsl and instances.glsl write these");

#define AS_NAMED(name) NAMED(name),

static const shared_integer uints[] = {{"CARD_WORDS", WORDS_OF(mote_card)},
                                       {"INSTANCE_WORDS", WORDS_OF(mote_instance)},
                                       NAMED(MOMENT_GROUPS),
                                       DEVICE_TASKS(AS_NAMED){0}};
static const shared_integer ints[] = {
    NAMED(GRID_SIDE),     NAMED(STYLE_STREAKS), NAMED(STYLE_VOLUME),    NAMED(FACING_CAMERA),
    NAMED(FACING_RANDOM), NAMED(FACING_VECTOR), NAMED(FACING_ROTATION), {0}};

static int capacity_of(const mote_drawing *drawing, int system) {
    return drawing->effect->systems[system].info.capacity;
}

// Gives how many words the suit has to sort, or -1.
static int add_suit(device_geometry *device, const mote_drawing *drawing, const suit *of) {
    const point_style *look = of->part->look;
    device_suit added = {
        .of = of, .strands = GPU_NO_ARRAY, .head_ids = GPU_NO_ARRAY, .head_rows = GPU_NO_ARRAY};
    int points = 0, heads = 0;
    if (look->kind == STYLE_RIBBONS) {
        points = capacity_of(drawing, of->part->system);
        added.strands = mote_gpu_array(&device->own, points, NULL);
    }
    if (look->kind == STYLE_RIBBONS && look->head >= 0) {
        heads = capacity_of(drawing, look->head);
        added.head_ids = mote_gpu_array(&device->own, heads, NULL);
        added.head_rows = mote_gpu_array(&device->own, heads, NULL);
    }
    if (look->kind == STYLE_VOLUME && device->grid == GPU_NO_ARRAY) {
        device->grid = mote_gpu_array(&device->own, GRID_SIDE * GRID_SIDE * GRID_SIDE, NULL);
        device->spare_grid = mote_gpu_array(&device->own, GRID_SIDE * GRID_SIDE * GRID_SIDE, NULL);
        device->grid_fit = mote_gpu_array(&device->own, GRID_FIT_WORDS, NULL);
    }
    return PUSH(&device->memory, device->suits, added) ? MAX(points, heads) : -1;
}

static bool add_deck(device_geometry *device, const mote_drawing *drawing) {
    gpu_heap *heap = &device->own;
    size_t slots = (size_t)drawing->cards->capacity;
    device->cards = mote_gpu_array(heap, slots * WORDS_OF(mote_card), NULL);

    size_t sorted = 0;
    for (int i = 0; i < drawing->cards->suits.count; i++) {
        int words = add_suit(device, drawing, &drawing->cards->suits.items[i]);
        if (words < 0)
            return false;
        sorted = MAX(sorted, (size_t)words);
    }
    device->slots = mote_gpu_array(heap, GPU_EXTENT_WORDS, NULL);
    device->first_slots = mote_gpu_array(heap, device->suits.count, NULL);

    if (drawing->cards->is_sorted) {
        sorted = MAX(sorted, slots);
        device->places = mote_gpu_array(heap, slots, NULL);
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

static bool add_instances(device_geometry *device, const mote_drawing *drawing) {
    int count = drawing->frame.solid_count;
    device->instances = NEW_ARRAY(&device->memory, gpu_array, count + 1);
    device->placed = NEW_ARRAY(&device->memory, gl_items, count + 1);
    for (int i = 0; device->instances && i < count; i++)
        if (solid_meshes(drawing->opaque, i))
            device->instances[i] = mote_gpu_array(
                &device->own, solid_capacity(drawing->opaque, i) * WORDS_OF(mote_instance), NULL);
    return device->instances && device->placed;
}

// Unless `*program` is there already.
static void add_program(device_geometry *device, gpu_program **program, const char *names,
                        size_t argument_size) {
    if (*program)
        return;

    string_builder text = {.memory = &device->memory};
    share_uints(&text, uints);
    share_ints(&text, ints);
    mote_add_draw_shaders(&text, names);
    device->joint.failed |= text.failed;
    *program = mote_gpu_program(&device->joint, NULL, text.bytes, argument_size);
}

static bool add_programs(device_geometry *device, const mote_drawing *drawing) {
    const size_t size = sizeof(maker_arguments);
    for (int i = 0; i < device->suits.count; i++) {
        style_kind kind = device->suits.items[i].of->part->look->kind;
        add_program(device, &device->shuffle, "shuffle", sizeof(shuffle_arguments));
        if (kind == STYLE_RIBBONS)
            add_program(device, &device->ribbons, "view points deck ribbons", size);
        else
            add_program(device, &device->billboards, "view points deck shadow_grid billboards",
                        size);
        if (kind == STYLE_VOLUME)
            add_program(device, &device->shadows, "view points deck shadow_grid shadows", size);
    }

    for (int i = 0; i < drawing->frame.solid_count; i++)
        if (solid_meshes(drawing->opaque, i))
            add_program(device, &device->meshes, "view points deck instances", size);
    return !device->joint.failed;
}

bool mote_join_heaps(mote_gl_renderer *renderer, const gpu_sim *sim) {
    const gpu_heap *own = &renderer->device->own;
    gpu_heap *joint = &renderer->device->joint;
    int banks = own->bank_count + sim->heap.bank_count;
    if (joint->programs.count == 0)
        return true;
    if (banks > renderer->gl->info.max_buffers)
        return FAIL(joint->memory->error, MOTE_ERROR_LIMIT,
                    "the sim and its geometry need %d buffers, and %s gives a shader %d", banks,
                    renderer->gl->info.renderer, renderer->gl->info.max_buffers);

    for (int i = 0; i < banks; i++)
        joint->buffers[i] =
            i < own->bank_count ? own->buffers[i] : sim->heap.buffers[i - own->bank_count];
    renderer->gl->bound_heap = NULL;
    if (banks == joint->bank_count)
        return true;

    joint->bank_count = banks;
    for (int i = 0; i < joint->programs.count && joint->bank_count > 0; i++) {
        mote_gpu_unlink(joint->programs.items[i]);
        if (!mote_gpu_link(joint->programs.items[i]))
            joint->bank_count = 0;
    }
    return joint->bank_count > 0;
}

// What does not fit on the device is made on the CPU instead.
void mote_prepare_device_geometry(mote_gl_renderer *renderer, const mote_sim *sim) {
    mote_error failure = {0};
    arena memory = {.context = renderer->gl->context, .error = &failure};
    device_geometry *device = renderer->device = NEW(&memory, device_geometry);
    if (device) {
        *device = (device_geometry){.memory = memory, .places = GPU_NO_ARRAY, .grid = GPU_NO_ARRAY};
        device->own = device->joint = (gpu_heap){.gl = renderer->gl, .memory = &device->memory};
    }

    const mote_drawing *drawing = renderer->drawing;
    if (device && add_deck(device, drawing) && add_instances(device, drawing) &&
        add_programs(device, drawing) && mote_gpu_commit(&device->own) &&
        mote_join_heaps(renderer, mote_gpu_sim_of(sim, NULL)))
        return;

    mote_release_device_geometry(renderer);
    renderer->info.reads_back = "more geometry than the device's buffers hold";
    renderer->kit.failed = failure.status != MOTE_ERROR_LIMIT;
    if (renderer->kit.failed && renderer->kit.memory->error)
        *renderer->kit.memory->error = failure;
}

void mote_release_device_geometry(mote_gl_renderer *renderer) {
    device_geometry *device = renderer->device;
    if (!device)
        return;

    mote_gpu_release(&device->joint);
    mote_gpu_release(&device->own);
    mote_arena_release(&device->memory);
    renderer->device = NULL;
}
