// The HDR framebuffer's targets, the passes that resample between its levels, and tone mapping.
#include "backend/gpu/executor.h"
#include "render/depths.h"
#include "render/gpu/renderer.h"

// Each is the uniforms of the shader of its name.

typedef struct downsample_arguments {
    int32_t finer_size[2];
    float weight;
} downsample_arguments;

typedef struct upsample_arguments {
    int32_t has_coarser, has_atlas;
    mote_vec2 corner;
} upsample_arguments;

typedef struct tone_arguments {
    int32_t has_coarser;
    float sharp_weight, exposure;
    mote_vec4 background;
    int32_t curve, is_image, is_linear, has_matter, has_backdrop, is_srgb, flipped_height;
} tone_arguments;

typedef struct host_depth_arguments {
    mote_vec2 ends;
    float far_end;
    int32_t perspective, flipped_height;
    mote_vec2 spacing;
    int32_t last_pixel[2];
} host_depth_arguments;

static gpu_shader *make_shader(mote_gl_renderer *renderer, const char *file, size_t argument_size) {
    return mote_gpu_shader(&renderer->pool,
                           &(gpu_shader_desc){file, .argument_size = argument_size});
}

void mote_prepare_framebuffer(mote_gl_renderer *renderer) {
    renderer->downsample_shader =
        make_shader(renderer, "downsample.glsl", sizeof(downsample_arguments));
    renderer->upsample_shader = make_shader(renderer, "upsample.glsl", sizeof(upsample_arguments));
    renderer->tone_shader = make_shader(renderer, "tone.glsl", sizeof(tone_arguments));
    if (separates_matter(renderer->drawing))
        renderer->coverage_shader = make_shader(renderer, "coverage.glsl", 0);
}

// The first level is on the left. The others stand on shelves to its right, which are as wide as
// the second level.
static void make_atlas(gl_framebuffer *framebuffer) {
    const int margins = 2 * FRAMEBUFFER_MARGIN;
    int left = framebuffer->width + margins;
    int right = left + framebuffer->levels[1]->width + margins;
    int x = left, top = 0, bottom = 0;
    framebuffer->corners[0] = mote_vec2_make(FRAMEBUFFER_MARGIN, FRAMEBUFFER_MARGIN);

    for (int i = 1; i < FRAMEBUFFER_LEVELS; i++) {
        int width = framebuffer->levels[i]->width + margins;
        if (x + width > right) {
            x = left;
            top = bottom;
        }
        framebuffer->corners[i] =
            mote_vec2_make((float)(x + FRAMEBUFFER_MARGIN), (float)(top + FRAMEBUFFER_MARGIN));
        x += width;
        bottom = MAX(bottom, top + framebuffer->levels[i]->height + margins);
    }

    // The levels of a tiny picture grow a little. Its rows are whole in a buffer.
    int width = ROUND_UP(right + 2, GPU_ROW_ALIGNMENT / (int)sizeof(mote_vec4));
    framebuffer->atlas = mote_gpu_target(&framebuffer->pool, width,
                                         MAX(bottom, framebuffer->height + margins), GPU_RGBA32F);
}

static void make_solid_targets(gl_framebuffer *framebuffer, int samples) {
    gpu_pool *pool = &framebuffer->pool;
    int width = framebuffer->width, height = framebuffer->height;
    framebuffer->sample_depths =
        mote_gpu_texture(pool, (gpu_texture){width, height, GPU_DEPTH, .samples = samples});
    for (int i = 0; i < 2; i++) {
        framebuffer->samples[i] =
            mote_gpu_texture(pool, (gpu_texture){width, height, GPU_RGBA16F, .samples = samples});
        framebuffer->solid_depths[i] = mote_gpu_target(pool, width, height, GPU_R32F);
    }
}

static void make_targets(gl_framebuffer *framebuffer, const mote_gl_renderer *renderer) {
    const mote_geometry *frame = &renderer->drawing->frame;
    gpu_pool *pool = &framebuffer->pool;
    int width = framebuffer->width, height = framebuffer->height;
    framebuffer->host_buffer = mote_gpu_texture_slot(pool);
    if (separates_matter(renderer->drawing))
        framebuffer->matter = mote_gpu_target(pool, width, height, renderer->light_format);
    if (frame->solid_count > 0)
        make_solid_targets(framebuffer, MIN(MSAA_SAMPLES, renderer->limits.samples));
    mote_make_surface_images(framebuffer, renderer);

    for (int i = 0; i < FRAMEBUFFER_LEVELS; i++, width = width / 2 + 2, height = height / 2 + 2)
        framebuffer->levels[i] = mote_gpu_target(pool, width, height, renderer->light_format);
    if (renderer->liquid)
        mote_make_liquid_images(framebuffer, renderer);
    mote_make_canvas(framebuffer, renderer);
    if (frame->dots_count > 0 && !pool->failed)
        make_atlas(framebuffer);
    if (framebuffer->atlas && !renderer->dot_shader)
        mote_make_splats(framebuffer);
}

gl_framebuffer *mote_gl_framebuffer_create(mote_gl_renderer *renderer, int width, int height,
                                           mote_error *error) {
    arena memory = {.context = renderer->gl->context, .error = error};
    gl_framebuffer *framebuffer = NEW(&memory, gl_framebuffer);
    if (!framebuffer)
        return NULL;

    *framebuffer = (gl_framebuffer){.memory = memory,
                                    .pool = {.gl = renderer->gl, .memory = &framebuffer->memory},
                                    .width = width,
                                    .height = height};
    make_targets(framebuffer, renderer);
    if (!framebuffer->pool.failed)
        return framebuffer;

    mote_gl_framebuffer_destroy(framebuffer);
    return NULL;
}

void mote_gl_framebuffer_destroy(gl_framebuffer *framebuffer) {
    if (!framebuffer)
        return;

    mote_release_splats(framebuffer);
    mote_gpu_release_pool(&framebuffer->pool);
    mote_arena_release(&framebuffer->memory);
}

// For a shader that reads or writes a host's target.
static int flipped_height(const mote_gl_renderer *renderer) {
    return renderer->limits.rows_run_upward ? renderer->framebuffer->height : 0;
}

static void draw_depths(mote_gl_renderer *renderer, const mote_gl_target *host,
                        const gpu_texture *to, mote_vec2 spacing) {
    gl_framebuffer *framebuffer = renderer->framebuffer;
    bool has_samples = framebuffer->host_buffer->samples > 0;
    gpu_shader **shader = &renderer->host_depth_shaders[has_samples];
    if (!*shader)
        *shader = mote_gpu_shader(
            &renderer->pool,
            &(gpu_shader_desc){"host_depths.glsl", sizeof(host_depth_arguments),
                               .definitions = has_samples ? "uniform sampler2DMS host_buffer;"
                                                          : "uniform sampler2D host_buffer;"});
    if (!*shader || !to)
        return;

    mote_vec2 ends = {host->distance_at_0, host->distance_at_1};
    bool perspective = renderer->eye.perspective;
    host_depth_arguments arguments = {perspective ? mote_vec2_make(1 / ends.x, 1 / ends.y) : ends,
                                      ends.y > ends.x ? 1.0f : 0.0f,
                                      perspective,
                                      flipped_height(renderer),
                                      spacing,
                                      {framebuffer->width - 1, framebuffer->height - 1}};
    draw_screen(renderer, (gpu_draw){*shader, to, .arguments = &arguments,
                                     .textures = {framebuffer->host_buffer}});
}

void mote_gl_convert_depths(mote_gl_renderer *renderer, const mote_gl_target *host) {
    gl_framebuffer *framebuffer = renderer->framebuffer;
    if (!framebuffer->host_depths)
        framebuffer->host_depths =
            mote_gpu_target(&framebuffer->pool, framebuffer->width, framebuffer->height, GPU_R32F);
    draw_depths(renderer, host, framebuffer->host_depths, mote_vec2_make(1, 1));
    renderer->host_depths = framebuffer->host_depths;
}

// To the host a sim that is only drawn is const, and this is input for its later steps.
void mote_gl_give_depths(mote_gl_renderer *renderer, const mote_gl_target *host,
                         const mote_sim *sim) {
    gl_framebuffer *framebuffer = renderer->framebuffer;
    const replaceable *depths = find_depths(sim->effect);
    if (!depths)
        return;
    if (!framebuffer->sim_depths)
        framebuffer->sim_depths =
            mote_gpu_target(&framebuffer->pool, DEPTH_SIDE, DEPTH_SIDE, GPU_R32F);
    if (!mote_set_depth_view((mote_sim *)sim, depths->tables, &renderer->drawing->lens.eye,
                             framebuffer->width, framebuffer->height))
        framebuffer->pool.failed = !FAIL_MEMORY(framebuffer->pool.memory->error);
    if (framebuffer->pool.failed)
        return;

    const gpu_sim *device = mote_gpu_sim_of(sim, NULL);
    draw_depths(
        renderer, host, framebuffer->sim_depths,
        mote_vec2_make(depth_spacing(framebuffer->width), depth_spacing(framebuffer->height)));
    mote_gpu_copy_from_texture(
        renderer->gl,
        mote_gpu_range(&device->heap, device->tables[depths->tables[1]], DEPTH_SIDE * DEPTH_SIDE),
        framebuffer->sim_depths);
}

void mote_gl_copy_coverage(const mote_gl_renderer *renderer) {
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    draw_screen(renderer, (gpu_draw){renderer->coverage_shader, framebuffer->levels[0],
                                     .textures = {framebuffer->matter}});
}

// Draws into a level the one below it, if `has_coarser`, and its part of any atlas.
static void upsample(const mote_gl_renderer *renderer, int level, gpu_blend blend, bool has_coarser,
                     const gpu_texture *atlas) {
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    upsample_arguments arguments = {has_coarser, atlas != NULL, framebuffer->corners[level]};
    draw_screen(renderer, (gpu_draw){renderer->upsample_shader, framebuffer->levels[level],
                                     .blend = blend, .arguments = &arguments,
                                     .textures = {has_coarser ? framebuffer->levels[level + 1]
                                                              : renderer->blank,
                                                  or_blank(renderer, atlas)}});
}

// Blending is the slow part of a pass, and is left out where the first level is still empty.
void mote_gl_flatten(const mote_gl_renderer *renderer) {
    bool is_empty = !has_surfaces(renderer->drawing) && !renderer->maps;
    for (int level = FRAMEBUFFER_LEVELS - 1; level >= 0; level--)
        upsample(renderer, level, level > 0 || is_empty ? GPU_REPLACE : GPU_ADD,
                 level < FRAMEBUFFER_LEVELS - 1, renderer->framebuffer->atlas);
}

// Leaves the glow on level 1. Returns the weight of level 0, which stays sharp. Each other level
// is stored with its weight, so that the way back up only adds.
static float bloom(const mote_gl_renderer *renderer, float share) {
    gpu_texture *const *levels = renderer->framebuffer->levels;
    float weights[FRAMEBUFFER_LEVELS];
    int widest = mote_bloom_weights(levels[0]->height, share, weights);

    for (int level = 1; level <= widest; level++) {
        const gpu_texture *finer = levels[level - 1];
        downsample_arguments arguments = {{finer->width, finer->height},
                                          weights[level] /
                                              (level > 1 ? MAX(weights[level - 1], 1e-30f) : 1)};
        draw_screen(renderer, (gpu_draw){renderer->downsample_shader, levels[level],
                                         .arguments = &arguments, .textures = {finer}});
    }

    for (int level = widest - 1; level >= 1; level--)
        upsample(renderer, level, GPU_ADD, true, NULL);
    return weights[0];
}

void mote_gl_tone_map(const mote_gl_renderer *renderer, const gpu_texture *target) {
    const mote_geometry *frame = &renderer->drawing->frame;
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    bool is_linear = target == framebuffer->linear.texture;
    bool is_image = target == framebuffer->picture.texture || is_linear;
    tone_arguments arguments = {.has_coarser = frame->bloom > 0,
                                .sharp_weight =
                                    frame->bloom > 0 ? bloom(renderer, frame->bloom) : 1,
                                .exposure = frame->exposure / renderer->gain,
                                .background = frame->background,
                                .curve = (int32_t)renderer->drawing->settings.tone.curve,
                                .is_image = is_image,
                                .is_linear = is_linear,
                                .has_matter = framebuffer->matter != NULL,
                                .has_backdrop = framebuffer->backdrop != NULL,
                                .is_srgb = target->is_srgb,
                                .flipped_height = is_image ? 0 : flipped_height(renderer)};

    draw_screen(renderer,
                (gpu_draw){renderer->tone_shader, target,
                           .blend = frame->background.w > 0 || is_image ? GPU_REPLACE : GPU_OVER,
                           .arguments = &arguments,
                           .textures = {framebuffer->levels[1], framebuffer->levels[0],
                                        or_blank(renderer, framebuffer->matter),
                                        or_blank(renderer, framebuffer->backdrop)}});
}
