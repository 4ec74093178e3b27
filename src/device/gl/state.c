// Tables of OpenGL's state, which are read on the way in and written on the way out.
#include "device/gl/state.h"

// All are off while mote draws, until it turns one on.
static const GLenum switches[] = {GL_COLOR_LOGIC_OP,
                                  GL_CULL_FACE,
                                  GL_DEPTH_CLAMP,
                                  GL_DEPTH_TEST,
                                  GL_DITHER,
                                  GL_FRAMEBUFFER_SRGB,
                                  GL_MULTISAMPLE,
                                  GL_POLYGON_OFFSET_FILL,
                                  GL_POLYGON_SMOOTH,
                                  GL_PRIMITIVE_RESTART,
                                  GL_RASTERIZER_DISCARD,
                                  GL_SAMPLE_ALPHA_TO_COVERAGE,
                                  GL_SAMPLE_ALPHA_TO_ONE,
                                  GL_SAMPLE_COVERAGE,
                                  GL_SAMPLE_MASK,
                                  GL_SCISSOR_TEST,
                                  GL_STENCIL_TEST,
                                  GL_CLIP_DISTANCE0,
                                  GL_CLIP_DISTANCE1,
                                  GL_CLIP_DISTANCE2,
                                  GL_CLIP_DISTANCE3,
                                  GL_CLIP_DISTANCE4,
                                  GL_CLIP_DISTANCE5,
                                  GL_CLIP_DISTANCE6,
                                  GL_CLIP_DISTANCE7};

// Each is a target and the name of its binding.
static const GLenum buffer_targets[][2] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING}};
static const GLenum texture_targets[][2] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE}};

// The two alignments come first.
static const GLenum pixel_stores[] = {
    GL_PACK_ALIGNMENT,   GL_UNPACK_ALIGNMENT,    GL_PACK_ROW_LENGTH,    GL_PACK_SKIP_PIXELS,
    GL_PACK_SKIP_ROWS,   GL_PACK_SWAP_BYTES,     GL_UNPACK_ROW_LENGTH,  GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_SKIP_ROWS, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES};

static const GLenum blend_factors[] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                                       GL_BLEND_DST_ALPHA};

_Static_assert(COUNT_OF(switches) <= MAX_SWITCHES, "draw_state has room for the switches");

// From OpenGL 4.0 each draw buffer has its own function, and the older calls set them all.
static void blend_first_buffer(const mote_gl *gl, const GLint equations[2],
                               const GLint factors[4]) {
    if (gl->info.version >= 40) {
        glBlendEquationSeparatei(0, equations[0], equations[1]);
        glBlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
    } else {
        glBlendEquationSeparate(equations[0], equations[1]);
        glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    }
}

void mote_set_blend(const mote_gl *gl, GLint source_factor, GLint target_factor) {
    blend_first_buffer(gl, (const GLint[]){GL_FUNC_ADD, GL_FUNC_ADD},
                       (const GLint[]){source_factor, target_factor, source_factor, target_factor});
}

static void save_bindings(const mote_gl *gl, draw_state *saved) {
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &saved->vertex_array);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &saved->draw_framebuffer);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &saved->read_framebuffer);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &saved->active_texture);
    if (gl->info.version >= 40)
        glGetIntegerv(GL_DRAW_INDIRECT_BUFFER_BINDING, &saved->indirect_buffer);

    for (int i = 0; i < COUNT_OF(buffer_targets); i++) {
        glGetIntegerv(buffer_targets[i][1], &saved->buffers[i]);
        glBindBuffer(buffer_targets[i][0], 0);
    }

    for (int unit = GPU_MAX_TEXTURES - 1; unit >= 0; unit--) {
        glActiveTexture(GL_TEXTURE0 + unit);
        for (int i = 0; i < COUNT_OF(texture_targets); i++)
            glGetIntegerv(texture_targets[i][1], &saved->textures[unit][i]);
        glGetIntegerv(GL_SAMPLER_BINDING, &saved->samplers[unit]);
        glBindSampler(unit, 0);
    }
}

static void restore_bindings(const mote_gl *gl, const draw_state *saved) {
    for (int unit = 0; unit < GPU_MAX_TEXTURES; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        for (int i = 0; i < COUNT_OF(texture_targets); i++)
            glBindTexture(texture_targets[i][0], saved->textures[unit][i]);
        glBindSampler(unit, saved->samplers[unit]);
    }

    for (int i = 0; i < COUNT_OF(buffer_targets); i++)
        glBindBuffer(buffer_targets[i][0], saved->buffers[i]);
    if (gl->info.version >= 40)
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, saved->indirect_buffer);
    glActiveTexture(saved->active_texture);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, saved->draw_framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, saved->read_framebuffer);
    glBindVertexArray(saved->vertex_array);
}

static void read_raster(const mote_gl *gl, raster_state *now) {
    for (int i = 0; i < COUNT_OF(switches); i++)
        now->switches[i] = glIsEnabled(switches[i]);
    for (int i = 0; i < COUNT_OF(pixel_stores); i++)
        glGetIntegerv(pixel_stores[i], &now->pixel_stores[i]);
    for (int i = 0; i < COUNT_OF(blend_factors); i++)
        glGetIntegerv(blend_factors[i], &now->blend_factors[i]);

    now->blends = glIsEnabledi(GL_BLEND, 0);
    glGetIntegerv(GL_BLEND_EQUATION_RGB, &now->blend_equations[0]);
    glGetIntegerv(GL_BLEND_EQUATION_ALPHA, &now->blend_equations[1]);
    glGetBooleani_v(GL_COLOR_WRITEMASK, 0, now->color_mask);

    glGetBooleanv(GL_DEPTH_WRITEMASK, &now->depth_mask);
    glGetIntegerv(GL_DEPTH_FUNC, &now->depth_function);
    glGetDoublev(GL_DEPTH_RANGE, now->depth_range);
    glGetIntegerv(GL_VIEWPORT, now->viewport);
    glGetIntegerv(GL_POLYGON_MODE, now->polygon_mode);
    glGetIntegerv(GL_FRONT_FACE, &now->front_face);
    glGetIntegerv(GL_CULL_FACE_MODE, &now->culled_face);
    if (has_clip_control(gl)) {
        glGetIntegerv(GL_CLIP_ORIGIN, &now->clip_origin);
        glGetIntegerv(GL_CLIP_DEPTH_MODE, &now->clip_depth);
    }
}

static void write_raster(const mote_gl *gl, const raster_state *wanted) {
    for (int i = 0; i < COUNT_OF(switches); i++)
        (wanted->switches[i] ? glEnable : glDisable)(switches[i]);
    for (int i = 0; i < COUNT_OF(pixel_stores); i++)
        glPixelStorei(pixel_stores[i], wanted->pixel_stores[i]);

    const GLboolean *mask = wanted->color_mask;
    (wanted->blends ? glEnablei : glDisablei)(GL_BLEND, 0);
    blend_first_buffer(gl, wanted->blend_equations, wanted->blend_factors);
    glColorMaski(0, mask[0], mask[1], mask[2], mask[3]);

    glDepthMask(wanted->depth_mask);
    glDepthFunc(wanted->depth_function);
    glDepthRange(wanted->depth_range[0], wanted->depth_range[1]);
    glViewport(wanted->viewport[0], wanted->viewport[1], wanted->viewport[2], wanted->viewport[3]);
    glPolygonMode(GL_FRONT_AND_BACK, wanted->polygon_mode[0]);
    glFrontFace(wanted->front_face);
    glCullFace(wanted->culled_face);
    if (has_clip_control(gl))
        glClipControl(wanted->clip_origin, wanted->clip_depth);
}

void mote_save_draw_state(const mote_gl *gl, draw_state *saved) {
    // The framebuffer's rows run downward, which turns an anticlockwise triangle around.
    static const raster_state ours = {.pixel_stores = {1, 1},
                                      .polygon_mode = {GL_FILL},
                                      .front_face = GL_CW,
                                      .culled_face = GL_BACK,
                                      .clip_origin = GL_LOWER_LEFT,
                                      .clip_depth = GL_ZERO_TO_ONE,
                                      .color_mask = {1, 1, 1, 1},
                                      .depth_mask = GL_TRUE,
                                      .blend_factors = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
                                      .blend_equations = {GL_FUNC_ADD, GL_FUNC_ADD},
                                      .depth_function = GL_GEQUAL,
                                      .depth_range = {0, 1}};

    *saved = (draw_state){.raster.polygon_mode = {GL_FILL}};
    save_bindings(gl, saved);
    read_raster(gl, &saved->raster);
    write_raster(gl, &ours);
}

void mote_restore_draw_state(const mote_gl *gl, const draw_state *saved) {
    write_raster(gl, &saved->raster);
    restore_bindings(gl, saved);
}
