// Blends a frame's cards into the framebuffer in one draw, whatever their textures.
#include "render/gpu/renderer.h"

#include <stdio.h>

#define MAX_TEXTURES (DRAW_TEXTURE_UNITS - 1) // the first unit has the solids' depths

static GLuint make_texture(gl_pool *pool, const mote_texture *image) {
    GLint side = 0, frames = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    glGetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &frames);
    if (MAX(image->width, image->height) > side || image->frames > frames)
        pool->failed = !FAIL(pool->memory->error, MOTE_ERROR_LIMIT,
                             "a texture has %d frames of %d x %d, and %s allows %d of %d a side",
                             image->frames, image->width, image->height, pool->gl->info.renderer,
                             frames, side);

    GLuint texture = mote_gl_pool_texture(pool, GL_TEXTURE_2D_ARRAY);
    if (!pool->failed) {
        glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA16F, image->width, image->height, image->frames,
                     0, GL_RGBA, GL_FLOAT, image->texels);
        glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    return texture;
}

void mote_prepare_cards(mote_gl_renderer *renderer) {
    const mote_geometry *frame = &renderer->drawing->frame;
    gl_pool *pool = &renderer->pool;
    if (renderer->drawing->draw_list->capacity == 0)
        return;
    if (frame->texture_count > MAX_TEXTURES)
        pool->failed = !FAIL(pool->memory->error, MOTE_ERROR_LIMIT,
                             "GL drawing takes at most %d textures, and this scene has %d",
                             MAX_TEXTURES, frame->texture_count);

    char defines[32];
    snprintf(defines, sizeof defines, "#define TEXTURES %d\n", frame->texture_count);
    renderer->card_program = mote_gl_pool_variant(pool, defines, "view cards");
    renderer->card_array = mote_gl_pool_vertex_array(pool);
    renderer->card_textures = NEW_ARRAY(pool->memory, GLuint, frame->texture_count + 1);
    pool->failed |= !renderer->card_textures;
    for (int i = 0; !pool->failed && i < frame->texture_count; i++)
        renderer->card_textures[i] = make_texture(pool, &frame->textures[i]);
    renderer->unit_count = MAX(renderer->unit_count, 1 + MIN(frame->texture_count, MAX_TEXTURES));
}

static void set_textures(const mote_gl_renderer *renderer) {
    const mote_geometry *frame = &renderer->drawing->frame;
    for (int i = 0; i < frame->texture_count; i++) {
        const mote_texture *image = &frame->textures[i];
        const float size[] = {(float)image->width, (float)image->height, (float)image->frames,
                              is_tile_texture(renderer->drawing->draw_list, i)};
        char name[32];
        snprintf(name, sizeof name, "textures[%d]", i);
        mote_set_texture(renderer->card_program, name, 1 + i, GL_TEXTURE_2D_ARRAY,
                         renderer->card_textures[i]);
        snprintf(name, sizeof name, "texture_sizes[%d]", i);
        mote_set_floats(renderer->card_program, name, 4, size);
    }
}

static void set_attributes(mote_gl_range cards) {
    const size_t stride = sizeof(mote_card);
    for (int k = 0; k < 2; k++) {
        size_t end = k * sizeof(mote_card_end);
        mote_set_attribute(k, cards, end + offsetof(mote_card_end, middle), 4, stride, true);
        mote_set_attribute(2 + k, cards, end + offsetof(mote_card_end, side), 4, stride, true);
        mote_set_attribute(4 + k, cards, end + offsetof(mote_card_end, color), 4, stride, true);
    }
    mote_set_attribute(6, cards, offsetof(mote_card, frame), 2, stride, true);

    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset so
    const void *texture = (const void *)(cards.offset + offsetof(mote_card, texture));
    glVertexAttribIPointer(7, 1, GL_INT, sizeof(mote_card), texture);
    glVertexAttribDivisor(7, 1);
    glEnableVertexAttribArray(7);
}

// Every card hides what is behind it. `gains` multiplies the light of additive cards and of others.
static void draw_into(const mote_gl_renderer *renderer, const gl_items *cards,
                      const gl_target *target, mote_vec2 gains) {
    mote_use_target(target);
    mote_set_floats(renderer->card_program, "gains", 2, &gains);
    mote_draw_instances(renderer->commands, cards, GL_TRIANGLE_STRIP, 0);
}

void mote_gl_draw_cards(const mote_gl_renderer *renderer, const gl_items *cards) {
    mote_use_program(renderer->card_program, &renderer->eye);
    mote_set_solid_depths(renderer, renderer->card_program);
    set_textures(renderer);

    glBindVertexArray(renderer->card_array);
    set_attributes(cards->range);
    mote_set_blend(renderer->gl, GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

    const gl_framebuffer *framebuffer = renderer->framebuffer;
    bool has_matter = framebuffer->matter.texture != 0;
    draw_into(renderer, cards, &framebuffer->levels[0], mote_vec2_make(1, has_matter ? 0 : 1));
    if (has_matter)
        draw_into(renderer, cards, &framebuffer->matter, mote_vec2_make(0, 1));
}
