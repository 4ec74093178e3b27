// The HDR framebuffer's targets, the passes that resample between its levels, and tone mapping.
#include "render/gpu/renderer.h"

void mote_prepare_framebuffer(mote_gl_renderer *renderer) {
    renderer->downsample_program = mote_gl_pool_program(&renderer->pool, "screen downsample");
    renderer->upsample_program = mote_gl_pool_program(&renderer->pool, "screen resample upsample");
    renderer->tone_program = mote_gl_pool_program(&renderer->pool, "screen resample tone");
}

// The first level is on the left, and the others go down a column to its right.
static void make_atlas(gl_framebuffer *framebuffer) {
    int left = framebuffer->levels[0].width + 2 * FRAMEBUFFER_MARGIN;
    int right = left;
    int top = 0;
    framebuffer->corners[0] = mote_vec2_make(FRAMEBUFFER_MARGIN, FRAMEBUFFER_MARGIN);
    for (int i = 1; i < FRAMEBUFFER_LEVELS; i++) {
        framebuffer->corners[i] =
            mote_vec2_make((float)(left + FRAMEBUFFER_MARGIN), (float)(top + FRAMEBUFFER_MARGIN));
        right = MAX(right, left + framebuffer->levels[i].width + 2 * FRAMEBUFFER_MARGIN);
        top += framebuffer->levels[i].height + 2 * FRAMEBUFFER_MARGIN;
    }

    int height = MAX(top, framebuffer->levels[0].height + 2 * FRAMEBUFFER_MARGIN);
    framebuffer->atlas = mote_gl_pool_target(&framebuffer->pool, right, height, GL_RGBA32F);
}

// Half floats would lose the faint light of a million points as it adds up.
static void make_targets(gl_framebuffer *framebuffer, const mote_drawing *drawing, int width,
                         int height) {
    const mote_geometry *frame = &drawing->frame;
    gl_pool *pool = &framebuffer->pool;
    framebuffer->levels[0] = mote_gl_pool_target(pool, width, height, GL_RGBA32F);
    for (gl_target *level = framebuffer->levels + 1;
         level < framebuffer->levels + FRAMEBUFFER_LEVELS; level++)
        *level = mote_gl_pool_target(pool, level[-1].width / 2 + 2, level[-1].height / 2 + 2,
                                     GL_RGBA32F);

    if (separates_matter(drawing))
        framebuffer->matter = mote_gl_pool_target(pool, width, height, GL_RGBA32F);
    if (frame->dots_count > 0)
        make_atlas(framebuffer);
    if (frame->solid_count > 0) {
        framebuffer->sample_count = MSAA_SAMPLES;
        framebuffer->samples = mote_gl_pool_multisample_target(
            pool, width, height, &framebuffer->sample_count, &framebuffer->sample_depths);
        framebuffer->depths = mote_gl_pool_target(pool, width, height, GL_R32F);
    }
}

gl_framebuffer *mote_gl_framebuffer_create(mote_gl_renderer *renderer, int width, int height,
                                           mote_error *error) {
    arena memory = {.context = renderer->gl->context, .error = error};
    gl_framebuffer *framebuffer = NEW(&memory, gl_framebuffer);
    if (!framebuffer)
        return NULL;

    *framebuffer = (gl_framebuffer){.memory = memory,
                                    .pool = {.gl = renderer->gl, .memory = &framebuffer->memory}};
    make_targets(framebuffer, renderer->drawing, width, height);
    if (framebuffer->atlas.texture && renderer->device)
        mote_make_splats(framebuffer);
    if (!framebuffer->pool.failed)
        return framebuffer;

    mote_gl_framebuffer_destroy(framebuffer);
    return NULL;
}

void mote_gl_framebuffer_destroy(gl_framebuffer *framebuffer) {
    if (!framebuffer)
        return;

    mote_release_splats(framebuffer);
    mote_gl_pool_release(&framebuffer->pool);
    mote_arena_release(&framebuffer->memory);
}

void mote_set_solid_depths(const mote_gl_renderer *renderer, GLuint program) {
    GLuint depths = renderer->framebuffer->depths.texture;
    mote_set_int(program, "has_solids", depths != 0);
    mote_set_texture(program, "solid_depths", 0, GL_TEXTURE_2D, depths);
}

void mote_gl_move_to_matter(const mote_gl_renderer *renderer) {
    const gl_target *matter = &renderer->framebuffer->matter;
    const gl_target *sharp = &renderer->framebuffer->levels[0];
    if (!matter->texture)
        return;

    mote_use_target(matter);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, sharp->framebuffer);
    glBlitFramebuffer(0, 0, sharp->width, sharp->height, 0, 0, sharp->width, sharp->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);

    glColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    mote_clear_target(sharp);
    glColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

// Scales a level by `keep`, and adds the one below it, if `has_coarser`, and its part of an atlas.
static void upsample(const mote_gl_renderer *renderer, int level, float keep, bool has_coarser,
                     GLuint atlas) {
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    GLuint program = renderer->upsample_program;
    mote_use_target(&framebuffer->levels[level]);
    glUseProgram(program);
    mote_set_int(program, "has_coarser", has_coarser);
    mote_set_texture(program, "coarser", 0, GL_TEXTURE_2D,
                     has_coarser ? framebuffer->levels[level + 1].texture : 0);
    mote_set_int(program, "has_atlas", atlas != 0);
    mote_set_texture(program, "atlas", 1, GL_TEXTURE_2D, atlas);
    mote_set_floats(program, "corner", 2, &framebuffer->corners[level]);

    mote_set_blend(renderer->gl, GL_FUNC_ADD, GL_ONE, GL_CONSTANT_COLOR);
    glBlendColor(keep, keep, keep, keep);
    if (keep == 0)
        glDisablei(GL_BLEND, 0);
    draw_screen(renderer->empty_array);
}

void mote_gl_flatten(const mote_gl_renderer *renderer) {
    for (int level = FRAMEBUFFER_LEVELS - 1; level >= 0; level--)
        upsample(renderer, level, level == 0 ? 1.0f : 0.0f, level < FRAMEBUFFER_LEVELS - 1,
                 renderer->framebuffer->atlas.texture);
}

// Leaves the glow on level 1. Returns the weight of level 0, which stays sharp.
static float bloom(const mote_gl_renderer *renderer, float share) {
    const gl_target *levels = renderer->framebuffer->levels;
    float weights[FRAMEBUFFER_LEVELS];
    int widest = mote_bloom_weights(levels[0].height, share, weights);

    glDisablei(GL_BLEND, 0);
    glUseProgram(renderer->downsample_program);
    for (int level = 1; level <= widest; level++) {
        mote_use_target(&levels[level]);
        mote_set_texture(renderer->downsample_program, "finer", 0, GL_TEXTURE_2D,
                         levels[level - 1].texture);
        draw_screen(renderer->empty_array);
    }

    for (int level = widest; level >= 1; level--)
        upsample(renderer, level, weights[level], level < widest, 0);
    return weights[0];
}

void mote_gl_tone_map(const mote_gl_renderer *renderer, const gl_target *target, bool is_image) {
    const mote_geometry *frame = &renderer->drawing->frame;
    float sharp_weight = frame->bloom > 0 ? bloom(renderer, frame->bloom) : 1;

    GLuint program = renderer->tone_program;
    mote_use_target(target);
    glUseProgram(program);
    mote_set_int(program, "has_coarser", frame->bloom > 0);
    mote_set_texture(program, "coarser", 0, GL_TEXTURE_2D,
                     renderer->framebuffer->levels[1].texture);
    mote_set_texture(program, "framebuffer", 1, GL_TEXTURE_2D,
                     renderer->framebuffer->levels[0].texture);
    mote_set_int(program, "has_matter", renderer->framebuffer->matter.texture != 0);
    mote_set_texture(program, "matter", 2, GL_TEXTURE_2D, renderer->framebuffer->matter.texture);
    mote_set_float(program, "sharp_weight", sharp_weight);
    mote_set_float(program, "exposure", frame->exposure);
    mote_set_floats(program, "background", 4, &frame->background);
    mote_set_int(program, "is_image", is_image);

    mote_set_blend(renderer->gl, GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (frame->background.w > 0 || is_image)
        glDisablei(GL_BLEND, 0);
    draw_screen(renderer->empty_array);
}
