// Draws a GPU sim's plain sprites into the atlas with a compute shader.
#include "backend/gpu/executor.h"
#include "render/gpu/renderer.h"

// The steps in which light is summed, for each unit of light after the exposure.
#define COUNTS_PER_EXPOSED_LIGHT 0x1p20f

// The uniforms of view.glsl, dot_shape.glsl and splats.comp.
typedef struct splat_arguments {
    view_uniforms eye;
    float size;
    mote_vec3 tint;
    int32_t has_solids;
    mote_vec2 corners[FRAMEBUFFER_LEVELS];
    gpu_array rows, columns[DOT_COLUMNS];
    gpu_array sums, carries;
    uint32_t atlas_width, atlas_height;
    float counts_per_light;
} splat_arguments;

typedef struct gl_splats {
    gpu_heap heap, joined_heap; // the second has the sim's banks too
    gpu_array sums, carries;
    gpu_program *splat, *resolve;
} gl_splats;

static size_t words_of(const gl_target *atlas) {
    return 4 * (size_t)atlas->width * (size_t)atlas->height;
}

void mote_make_splats(gl_framebuffer *framebuffer) {
    gl_pool *pool = &framebuffer->pool;
    size_t words = words_of(&framebuffer->atlas);
    if (pool->failed || 4 * words > pool->gl->info.max_buffer_bytes)
        return;

    gl_splats *splats = framebuffer->splats = NEW(pool->memory, gl_splats);
    if (splats) {
        gpu_heap *joined = &splats->joined_heap;
        splats->heap = *joined = (gpu_heap){.gl = pool->gl, .memory = pool->memory};
        splats->sums = mote_gpu_atomic_array(&splats->heap, words, NULL);
        splats->carries = mote_gpu_atomic_array(&splats->heap, words, NULL);
        splats->splat = mote_gpu_program(joined, "splats.comp", "", sizeof(splat_arguments));
        splats->resolve =
            mote_gpu_program(joined, "splats.comp", "#define RESOLVE", sizeof(splat_arguments));
    }
    pool->failed = !splats || splats->joined_heap.failed || !mote_gpu_commit(&splats->heap);
}

void mote_release_splats(gl_framebuffer *framebuffer) {
    if (!framebuffer->splats)
        return;

    mote_gpu_release(&framebuffer->splats->joined_heap);
    mote_gpu_release(&framebuffer->splats->heap);
}

static void splat_layer(const gl_splats *splats, const mote_dots *dots, const mote_sim *sim,
                        splat_arguments *arguments) {
    mote_gl_range ranges[DOT_COLUMNS];
    gl_items points = mote_find_dot_columns(sim, dots, ranges);
    for (int i = 0; i < DOT_COLUMNS; i++)
        arguments->columns[i] = mote_gpu_array_at(&splats->joined_heap, ranges[i]);

    arguments->rows = mote_gpu_array_at(&splats->joined_heap, points.counter) - GPU_EXTENT_COUNT;
    arguments->size = dots->size;
    arguments->tint = dots->color;
    mote_gpu_dispatch_over(splats->splat, arguments, arguments->rows);
}

static void copy_to_atlas(const gl_splats *splats, const gl_target *atlas) {
    mote_gl_range range = mote_gpu_range(&splats->heap, splats->sums, 0);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset so
    const void *start = (const void *)range.offset;

    glMemoryBarrier(GL_PIXEL_BUFFER_BARRIER_BIT);
    glBindTexture(GL_TEXTURE_2D, atlas->texture);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, range.buffer);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, atlas->width, atlas->height, GL_RGBA, GL_FLOAT, start);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

bool mote_splat_dots(const mote_gl_renderer *renderer, const mote_sim *sim) {
    const mote_geometry *frame = &renderer->drawing->frame;
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    const gl_target *atlas = &framebuffer->atlas;
    gl_splats *splats = framebuffer->splats;
    if (!splats || !mote_gpu_join(&splats->joined_heap, &splats->heap,
                                  &mote_gpu_sim_of(sim, NULL)->heap, NULL))
        return false;

    float exposure = mote_clamp(frame->exposure, 1e-20f, 1e20f);
    splat_arguments arguments = {.eye = renderer->eye,
                                 .has_solids = framebuffer->depths.texture != 0,
                                 .sums = splats->sums,
                                 .carries = splats->carries,
                                 .atlas_width = (uint32_t)atlas->width,
                                 .atlas_height = (uint32_t)atlas->height,
                                 .counts_per_light = COUNTS_PER_EXPOSED_LIGHT * exposure};
    memcpy(arguments.corners, framebuffer->corners, sizeof arguments.corners);

    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, framebuffer->depths.texture);
    mote_gpu_fill(&splats->heap, splats->sums, 0, words_of(atlas));
    for (int i = 0; i < frame->dots_count; i++)
        splat_layer(splats, &frame->dots[i], sim, &arguments);
    mote_gpu_dispatch(splats->resolve, &arguments, words_of(atlas));
    copy_to_atlas(splats, atlas);
    return true;
}
