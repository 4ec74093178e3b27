// The film's targets, the passes that carry light between its levels, and the tone curve.
#include "render/gpu/renderer.h"

void mote_prepare_film(mote_gl_renderer *renderer) {
    renderer->shrink_program = mote_kit_program(&renderer->kit, "screen shrink");
    renderer->enlarge_program = mote_kit_program(&renderer->kit, "screen resample enlarge");
    renderer->tone_program = mote_kit_program(&renderer->kit, "screen resample tone");
}

// The first level is on the left, and the others go down a column to its right.
static void make_atlas(gl_framebuffer *canvas) {
    int left = canvas->levels[0].width + 2 * FRAMEBUFFER_MARGIN;
    int right = left;
    int top = 0;
    canvas->corners[0] = mote_vec2_make(FRAMEBUFFER_MARGIN, FRAMEBUFFER_MARGIN);
    for (int i = 1; i < FRAMEBUFFER_LEVELS; i++) {
        canvas->corners[i] =
            mote_vec2_make((float)(left + FRAMEBUFFER_MARGIN), (float)(top + FRAMEBUFFER_MARGIN));
        right = MAX(right, left + canvas->levels[i].width + 2 * FRAMEBUFFER_MARGIN);
        top += canvas->levels[i].height + 2 * FRAMEBUFFER_MARGIN;
    }

    int height = MAX(top, canvas->levels[0].height + 2 * FRAMEBUFFER_MARGIN);
    canvas->atlas = mote_kit_target(&canvas->kit, right, height, GL_RGBA32F);
}

// Half floats would lose the faint light of a million points as it adds up.
static void make_targets(gl_framebuffer *canvas, const mote_geometry *frame, int width,
                         int height) {
    gl_kit *kit = &canvas->kit;
    canvas->levels[0] = mote_kit_target(kit, width, height, GL_RGBA32F);
    for (gl_target *level = canvas->levels + 1; level < canvas->levels + FRAMEBUFFER_LEVELS;
         level++)
        *level =
            mote_kit_target(kit, level[-1].width / 2 + 2, level[-1].height / 2 + 2, GL_RGBA32F);

    if (frame->dots_count > 0)
        make_atlas(canvas);
    if (frame->solid_count > 0) {
        canvas->sample_count = SAMPLES;
        canvas->samples = mote_kit_sampled_target(kit, width, height, &canvas->sample_count,
                                                  &canvas->sample_depths);
        canvas->depths = mote_kit_target(kit, width, height, GL_R32F);
    }
}

gl_framebuffer *mote_gl_film_create(mote_gl_renderer *renderer, int width, int height,
                                    mote_error *error) {
    arena memory = {.context = renderer->gl->context, .error = error};
    gl_framebuffer *canvas = NEW(&memory, gl_framebuffer);
    if (!canvas)
        return NULL;

    *canvas =
        (gl_framebuffer){.memory = memory, .kit = {.gl = renderer->gl, .memory = &canvas->memory}};
    make_targets(canvas, &renderer->drawing->frame, width, height);
    if (!canvas->kit.failed)
        return canvas;

    mote_gl_film_destroy(canvas);
    return NULL;
}

void mote_gl_film_destroy(gl_framebuffer *canvas) {
    if (!canvas)
        return;

    mote_release_kit(&canvas->kit);
    mote_arena_release(&canvas->memory);
}

void mote_set_solid_depths(const mote_gl_renderer *renderer, GLuint program) {
    GLuint depths = renderer->canvas->depths.texture;
    mote_set_int(program, "has_solids", depths != 0);
    mote_set_texture(program, "solid_depths", 0, GL_TEXTURE_2D, depths);
}

// Scales a level by `keep`, and adds the one below it, if `has_coarser`, and its part of an atlas.
static void enlarge(const mote_gl_renderer *renderer, int level, float keep, bool has_coarser,
                    GLuint atlas) {
    const gl_framebuffer *canvas = renderer->canvas;
    GLuint program = renderer->enlarge_program;
    mote_use_target(&canvas->levels[level]);
    glUseProgram(program);
    mote_set_int(program, "has_coarser", has_coarser);
    mote_set_texture(program, "coarser", 0, GL_TEXTURE_2D,
                     has_coarser ? canvas->levels[level + 1].texture : 0);
    mote_set_int(program, "has_atlas", atlas != 0);
    mote_set_texture(program, "atlas", 1, GL_TEXTURE_2D, atlas);
    mote_set_floats(program, "corner", 2, &canvas->corners[level]);

    mote_set_blend(renderer->gl, GL_FUNC_ADD, GL_ONE, GL_CONSTANT_COLOR);
    glBlendColor(keep, keep, keep, keep);
    if (keep == 0)
        glDisablei(GL_BLEND, 0);
    draw_screen(renderer->empty_array);
}

void mote_gl_flatten(const mote_gl_renderer *renderer) {
    for (int level = FRAMEBUFFER_LEVELS - 1; level >= 0; level--)
        enlarge(renderer, level, level == 0 ? 1.0f : 0.0f, level < FRAMEBUFFER_LEVELS - 1,
                renderer->canvas->atlas.texture);
}

// Leaves the glow on the second level, and gives the share of the first that stays sharp.
static float bloom(const mote_gl_renderer *renderer, float share) {
    const gl_target *levels = renderer->canvas->levels;
    float shares[FRAMEBUFFER_LEVELS];
    int widest = mote_bloom_shares(levels[0].height, share, shares);

    glDisablei(GL_BLEND, 0);
    glUseProgram(renderer->shrink_program);
    for (int level = 1; level <= widest; level++) {
        mote_use_target(&levels[level]);
        mote_set_texture(renderer->shrink_program, "finer", 0, GL_TEXTURE_2D,
                         levels[level - 1].texture);
        draw_screen(renderer->empty_array);
    }

    for (int level = widest; level >= 1; level--)
        enlarge(renderer, level, shares[level], level < widest, 0);
    return shares[0];
}

void mote_gl_develop(const mote_gl_renderer *renderer, const gl_target *target, bool runs_upward) {
    const mote_geometry *frame = &renderer->drawing->frame;
    float sharp_share = frame->bloom > 0 ? bloom(renderer, frame->bloom) : 1;

    GLuint program = renderer->tone_program;
    mote_use_target(target);
    glUseProgram(program);
    mote_set_int(program, "has_coarser", frame->bloom > 0);
    mote_set_texture(program, "coarser", 0, GL_TEXTURE_2D, renderer->canvas->levels[1].texture);
    mote_set_texture(program, "film", 1, GL_TEXTURE_2D, renderer->canvas->levels[0].texture);
    mote_set_float(program, "sharp_share", sharp_share);
    mote_set_float(program, "exposure", frame->exposure);
    mote_set_floats(program, "background", 4, &frame->background);
    mote_set_int(program, "runs_upward", runs_upward);

    mote_set_blend(renderer->gl, GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (frame->background.w > 0)
        glDisablei(GL_BLEND, 0);
    draw_screen(renderer->empty_array);
}
