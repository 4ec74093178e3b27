// Draws plain sprites as points, straight from a system's columns.
#include "render/gpu/renderer.h"

#include "sim/sim.h"

// In the order of the shader's attributes, after the position's three.
static const char *const column_names[] = {"pscale", "Cd.r", "Cd.g", "Cd.b", "Cd.a"};

#define COLUMNS (3 + COUNT_OF(column_names))

void mote_prepare_dots(mote_gl_renderer *renderer) {
    if (renderer->drawing->frame.dots_count == 0)
        return;

    renderer->dot_program = mote_gl_pool_program(&renderer->pool, "view dots");
    renderer->dot_array = mote_gl_pool_vertex_array(&renderer->pool);
}

static gl_items upload_columns(GLuint stream, const mote_sim *sim, const char *system,
                               mote_gl_range ranges[COLUMNS]) {
    const mote_points *points = mote_sim_points(sim, system);
    const void *columns[COLUMNS] = {points->x, points->y, points->z};
    size_t present = 3;
    for (int i = 3; i < COLUMNS; i++)
        present += (columns[i] = mote_sim_column(sim, system, column_names[i - 3])) != NULL;

    gl_items all = mote_stream_items(stream, NULL, points->count, present * sizeof(float));
    mote_gl_range next = {stream, 0, points->count * sizeof(float)};
    for (int i = 0; i < COLUMNS; i++) {
        ranges[i] = columns[i] ? next : (mote_gl_range){0};
        if (!columns[i])
            continue;

        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)next.offset, (GLsizeiptr)next.size, columns[i]);
        next.offset += next.size;
    }
    return all;
}

static gl_items find_columns(const mote_sim *sim, const char *system,
                             mote_gl_range ranges[COLUMNS]) {
    const mote_gl_points *points = mote_gl_sim_points(sim, system);
    ranges[0] = points->x;
    ranges[1] = points->y;
    ranges[2] = points->z;
    for (int i = 3; i < COLUMNS; i++)
        ranges[i] = mote_gl_sim_column(sim, system, column_names[i - 3]);
    return (gl_items){.counter = points->count};
}

static void draw_layer(const mote_gl_renderer *renderer, const mote_dots *dots, const mote_sim *sim,
                       bool is_on_device) {
    const char *system = sim->effect->systems[dots->system].info.name;
    mote_gl_range ranges[COLUMNS];
    gl_items points = is_on_device ? find_columns(sim, system, ranges)
                                   : upload_columns(renderer->stream, sim, system, ranges);
    for (int i = 0; i < COLUMNS; i++)
        mote_set_attribute(i, ranges[i], 0, 1, sizeof(float), false);

    GLuint program = renderer->dot_program;
    mote_set_int(program, "has_scale", ranges[3].buffer != 0);
    mote_set_int(program, "has_color", ranges[4].buffer != 0);
    mote_set_float(program, "size", dots->size);
    mote_set_floats(program, "tint", 3, &dots->color);
    mote_draw_points(renderer->commands, &points);
}

void mote_gl_draw_dots(const mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device) {
    const mote_geometry *frame = &renderer->drawing->frame;
    const gl_framebuffer *framebuffer = renderer->framebuffer;
    GLuint program = renderer->dot_program;
    if (frame->dots_count == 0)
        return;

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
    mote_gl_flatten(renderer);
}
