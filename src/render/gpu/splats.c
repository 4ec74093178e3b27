// Draws plain sprites into the atlas with a compute shader.
#include "backend/gpu/executor.h"
#include "render/gpu/renderer.h"

// The steps in which light is summed, for each unit of light after the exposure.
#define COUNTS_PER_LIGHT 0x1p20f

#define MAX_UPLOADED (1 << 18) // points of a CPU sim at a time

// The uniforms of splats.comp.
typedef struct splat_arguments {
    dot_uniforms dots;
    gpu_array rows, columns[DOT_COLUMNS];
    gpu_array sums, carries, depths;
    uint32_t atlas_width, depth_stride;
    uint32_t first_row, row_count;
    int32_t is_banded;
    float counts_per_light;
} splat_arguments;

// If one buffer cannot hold the sums of the whole atlas, it is drawn in bands of rows.
typedef struct gl_splats {
    gpu_heap heap, joined_heap; // the second has the sim's banks too
    int band_rows;
    gpu_array sums, carries, depths;
    gpu_array uploaded_rows, uploaded_columns;
    gpu_program *splat, *resolve;
} gl_splats;

static size_t depth_stride(const gl_framebuffer *framebuffer) {
    return row_bytes(&(gpu_texture){.width = framebuffer->width, .format = GPU_R32F}) / 4;
}

void mote_make_splats(gl_framebuffer *framebuffer) {
    gpu_pool *pool = &framebuffer->pool;
    gl_splats *splats = framebuffer->splats = NEW(pool->memory, gl_splats);
    pool->failed = !splats;
    if (!splats)
        return;

    const gpu_texture *atlas = framebuffer->atlas;
    size_t fitting = pool->gl->info.max_buffer_bytes / 2 / row_bytes(atlas);
    splats->band_rows = (int)MIN((size_t)atlas->height, MAX(fitting, 1));

    gpu_heap *heap = &splats->heap, *joined = &splats->joined_heap;
    size_t words = splats->band_rows * row_bytes(atlas) / 4;
    *heap = *joined = (gpu_heap){.gl = pool->gl, .memory = pool->memory};
    splats->sums = mote_gpu_atomic_array(heap, words, NULL);
    splats->carries = mote_gpu_atomic_array(heap, words, NULL);
    splats->depths = mote_gpu_array(heap, depth_stride(framebuffer) * framebuffer->height, NULL);
    splats->uploaded_rows = mote_gpu_array(heap, GPU_EXTENT_WORDS, NULL);
    splats->uploaded_columns = mote_gpu_array(heap, DOT_COLUMNS * MAX_UPLOADED, NULL);

    splats->splat = mote_gpu_program(joined, "splats.comp", "", sizeof(splat_arguments));
    splats->resolve =
        mote_gpu_program(joined, "splats.comp", "#define RESOLVE", sizeof(splat_arguments));
    pool->failed = joined->failed || !mote_gpu_commit(heap);
}

void mote_release_splats(gl_framebuffer *framebuffer) {
    if (!framebuffer->splats)
        return;

    mote_gpu_release(&framebuffer->splats->joined_heap);
    mote_gpu_release(&framebuffer->splats->heap);
}

bool mote_join_splats(gl_framebuffer *framebuffer, const mote_sim *sim) {
    gl_splats *splats = framebuffer->splats;
    const gpu_heap none = {0}, *other = sim ? &mote_gpu_sim_of(sim, NULL)->heap : &none;
    bool fits = splats->heap.bank_count + other->bank_count <= splats->heap.gl->info.max_buffers;
    framebuffer->pool.failed |= !mote_gpu_join(&splats->joined_heap, &splats->heap,
                                               fits ? other : &none, framebuffer->memory.error);
    return fits;
}

static void splat_in_place(const gl_splats *splats, const dot_layer *layer,
                           splat_arguments *arguments) {
    for (int i = 0; i < DOT_COLUMNS; i++)
        arguments->columns[i] = mote_gpu_array_at(&splats->joined_heap, layer->ranges[i]);
    arguments->rows = mote_gpu_array_at(&splats->joined_heap, layer->counter) - GPU_EXTENT_COUNT;
    mote_gpu_dispatch_over(splats->splat, arguments, arguments->rows);
}

static void splat_uploaded(const gl_splats *splats, const dot_layer *layer,
                           splat_arguments *arguments) {
    arguments->rows = splats->uploaded_rows;
    for (int first = 0; first < layer->count; first += MAX_UPLOADED) {
        uint32_t count = (uint32_t)MIN(layer->count - first, MAX_UPLOADED);
        mote_gpu_upload(&splats->heap, arguments->rows + GPU_EXTENT_COUNT, &count, 1);

        for (int i = 0; i < DOT_COLUMNS; i++) {
            const float *column = layer->columns[i];
            arguments->columns[i] =
                column ? splats->uploaded_columns + i * MAX_UPLOADED : GPU_NO_ARRAY;
            if (column)
                mote_gpu_upload(&splats->heap, arguments->columns[i], column + first, count);
        }
        mote_gpu_dispatch(splats->splat, arguments, count);
    }
}

static void splat_band(const mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device,
                       int first_row) {
    const gl_splats *splats = renderer->framebuffer->splats;
    const gpu_texture *atlas = renderer->framebuffer->atlas;
    splat_arguments arguments = {.sums = splats->sums,
                                 .carries = splats->carries,
                                 .depths = splats->depths,
                                 .atlas_width = (uint32_t)atlas->width,
                                 .depth_stride = (uint32_t)depth_stride(renderer->framebuffer),
                                 .first_row = (uint32_t)first_row,
                                 .row_count =
                                     (uint32_t)MIN(atlas->height - first_row, splats->band_rows),
                                 .is_banded = splats->band_rows < atlas->height,
                                 .counts_per_light = COUNTS_PER_LIGHT};
    size_t words = arguments.row_count * row_bytes(atlas) / 4;

    mote_gpu_fill(&splats->heap, splats->sums, 0, words);
    for (int i = 0; i < renderer->drawing->frame.dots_count; i++) {
        dot_layer layer = mote_dot_layer(renderer, sim, i, is_on_device);
        arguments.dots = layer.uniforms;
        (is_on_device ? splat_in_place : splat_uploaded)(splats, &layer, &arguments);
    }

    mote_gpu_dispatch(splats->resolve, &arguments, words);
    mote_gpu_copy_to_texture(renderer->gl, atlas, first_row,
                             mote_gpu_range(&splats->heap, splats->sums, words));
}

void mote_splat_dots(const mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device) {
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    const gl_splats *splats = framebuffer->splats;
    size_t depth_words = depth_stride(framebuffer) * framebuffer->height;
    if (renderer->depths)
        mote_gpu_copy_from_texture(renderer->gl,
                                   mote_gpu_range(&splats->heap, splats->depths, depth_words),
                                   renderer->depths);

    for (int row = 0; row < framebuffer->atlas->height; row += splats->band_rows)
        splat_band(renderer, sim, is_on_device, row);
}
