// Draws plain sprites straight from a system's columns: as GL points, unless splats.c can do it.
#include "render/gpu/renderer.h"

#include "sim/sim.h"

// In the order of the shader's attributes, after the position's three.
static const char *const column_names[DOT_COLUMNS - 3] = {"pscale", "Cd.r", "Cd.g", "Cd.b", "Cd.a"};

static const char *system_name(const mote_sim *sim, const mote_dots *dots) {
    return sim->effect->systems[dots->system].info.name;
}

void mote_prepare_dots(mote_gl_renderer *renderer) {
    if (renderer->drawing->frame.dots_count == 0)
        return;

    renderer->dot_program = mote_gl_pool_program(&renderer->pool, "view dot_shape dots");
    renderer->dot_array = mote_gl_pool_vertex_array(&renderer->pool);
}

static gl_items upload_columns(GLuint stream, const mote_sim *sim, const mote_dots *dots,
                               mote_gl_range ranges[DOT_COLUMNS]) {
    const char *system = system_name(sim, dots);
    const mote_points *points = mote_sim_points(sim, system);
    const void *columns[DOT_COLUMNS] = {points->x, points->y, points->z};
    size_t present = 3;
    for (int i = 3; i < DOT_COLUMNS; i++)
        present += (columns[i] = mote_sim_display_column(sim, system, column_names[i - 3])) != NULL;

    gl_items all = mote_stream_items(stream, NULL, points->count, present * sizeof(float));
    mote_gl_range next = {stream, 0, points->count * sizeof(float)};
    for (int i = 0; i < DOT_COLUMNS; i++) {
        ranges[i] = columns[i] ? next : (mote_gl_range){0};
        if (!columns[i])
            continue;

        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)next.offset, (GLsizeiptr)next.size, columns[i]);
        next.offset += next.size;
    }
    return all;
}

gl_items mote_find_dot_columns(const mote_sim *sim, const mote_dots *dots,
                               mote_gl_range ranges[DOT_COLUMNS]) {
    const char *system = system_name(sim, dots);
    const mote_gl_points *points = mote_gl_sim_points(sim, system);
    ranges[0] = points->x;
    ranges[1] = points->y;
    ranges[2] = points->z;
    for (int i = 3; i < DOT_COLUMNS; i++)
        ranges[i] = mote_gl_sim_display_column(sim, system, column_names[i - 3]);
    return (gl_items){.counter = points->count};
}

static void draw_layer(const mote_gl_renderer *renderer, const mote_dots *dots, const mote_sim *sim,
                       bool is_on_device) {
    mote_gl_range ranges[DOT_COLUMNS];
    gl_items points = is_on_device ? mote_find_dot_columns(sim, dots, ranges)
                                   : upload_columns(renderer->stream, sim, dots, ranges);
    for (int i = 0; i < DOT_COLUMNS; i++)
        mote_set_attribute(i, ranges[i], 0, 1, sizeof(float), false);

    GLuint program = renderer->dot_program;
    mote_set_int(program, "has_scale", ranges[3].buffer != 0);
    mote_set_int(program, "has_color", ranges[4].buffer != 0);
    mote_set_float(program, "size", dots->size);
    mote_set_floats(program, "tint", 3, &dots->color);
    mote_draw_points(renderer->commands, &points);
}

static void rasterise(const mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device) {
    const mote_geometry *frame = &renderer->drawing->frame;
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    GLuint program = renderer->dot_program;
    mote_clear_target(&framebuffer->atlas);
    mote_use_program(program, &renderer->eye);
    mote_set_solid_depths(renderer, program);
    mote_set_floats(
        program, "atlas_size", 2,
        (const float[]){(float)framebuffer->atlas.width, (float)framebuffer->atlas.height});
    glUniform2fv(glGetUniformLocation(program, "corners"), FRAMEBUFFER_LEVELS,
                 &framebuffer->corners[0].x);

    mote_set_blend(renderer->gl, GL_FUNC_ADD, GL_ONE, GL_ONE);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glBindVertexArray(renderer->dot_array);
    for (int i = 0; i < frame->dots_count; i++)
        draw_layer(renderer, &frame->dots[i], sim, is_on_device);
}

void mote_gl_draw_dots(const mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device) {
    if (renderer->drawing->frame.dots_count == 0)
        return;

    if (!is_on_device || !mote_splat_dots(renderer, sim))
        rasterise(renderer, sim, is_on_device);
    mote_gl_flatten(renderer);
}
