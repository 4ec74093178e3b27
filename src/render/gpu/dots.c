// Draws plain sprites straight from a system's columns: by splats.c where there are compute
// shaders, and else as quads.
#include "render/gpu/renderer.h"

#include "sim/sim.h"

// In the order of the shaders' columns, after the position's three.
static const char *const column_names[DOT_COLUMNS - 3] = {"pscale", "Cd.r", "Cd.g", "Cd.b", "Cd.a"};

// The uniforms of dots.glsl.
typedef struct quad_arguments {
    dot_uniforms dots;
    int32_t has_scale, has_color;
    mote_vec2 atlas_size;
} quad_arguments;

void mote_prepare_dots(mote_gl_renderer *renderer) {
    if (renderer->drawing->frame.dots_count > 0 && renderer->gl->info.max_buffers == 0)
        renderer->dot_shader = mote_gpu_shader(
            &renderer->pool,
            &(gpu_shader_desc){"dots.glsl", sizeof(quad_arguments),
                               .layouts = {"1", "1", "1", "1", "1", "1", "1", "1"}});
}

static void find_on_host(dot_layer *layer, const mote_sim *sim, const char *system) {
    const mote_points *points = mote_sim_points(sim, system);
    layer->count = points->count;
    layer->columns[0] = points->x;
    layer->columns[1] = points->y;
    layer->columns[2] = points->z;
    for (int i = 3; i < DOT_COLUMNS; i++)
        layer->columns[i] = mote_sim_display_column(sim, system, column_names[i - 3]);
}

static void find_on_device(dot_layer *layer, const mote_sim *sim, const char *system) {
    const mote_gl_points *points = mote_gl_sim_points(sim, system);
    layer->counter = points->count;
    layer->ranges[0] = points->x;
    layer->ranges[1] = points->y;
    layer->ranges[2] = points->z;
    for (int i = 3; i < DOT_COLUMNS; i++)
        layer->ranges[i] = mote_gl_sim_display_column(sim, system, column_names[i - 3]);
}

dot_layer mote_dot_layer(const mote_gl_renderer *renderer, const mote_sim *sim, int index,
                         bool is_on_device) {
    const mote_dots *dots = &renderer->drawing->frame.dots[index];
    dot_layer layer = {.uniforms = {renderer->eye, dots->size * sim_scale(sim).y, dots->color,
                                    renderer->gain, .has_depths = renderer->depths != NULL,
                                    .fades = renderer->host_depths != NULL}};
    memcpy(layer.uniforms.corners, renderer->framebuffer->corners, sizeof layer.uniforms.corners);
    (is_on_device ? find_on_device : find_on_host)(&layer, sim,
                                                   sim->effect->systems[dots->system].info.name);
    return layer;
}

// A column that the system lacks is not read, so the first stands in for it.
static void draw_quads(mote_gl_renderer *renderer, const dot_layer *layer) {
    const gpu_texture *atlas = renderer->framebuffer->atlas;
    quad_arguments arguments = {layer->uniforms,
                                layer->columns[3] != NULL,
                                layer->columns[4] != NULL,
                                {(float)atlas->width, (float)atlas->height}};
    gpu_draw draw = {renderer->dot_shader,
                     atlas,
                     .blend = GPU_ADD,
                     .arguments = &arguments,
                     .textures = {or_blank(renderer, renderer->depths)},
                     .vertex_count = 4,
                     .instances = {.count = layer->count}};

    size_t size = layer->count * sizeof(float);
    unsigned buffer =
        mote_gpu_fill_stream(&renderer->pool, renderer->stream, NULL, DOT_COLUMNS * size).buffer;
    if (!buffer)
        return;

    gpu_heap columns = {.gl = renderer->gl, .buffers = {buffer}};
    for (int i = 0; i < DOT_COLUMNS; i++) {
        draw.vertices[i] = (mote_gl_range){buffer, layer->columns[i] ? i * size : 0, size};
        if (layer->columns[i])
            mote_gpu_upload(&columns, i * layer->count, layer->columns[i], layer->count);
    }
    mote_gpu_draw(renderer->gl, &draw);
}

static void rasterise(mote_gl_renderer *renderer, const mote_sim *sim) {
    mote_gpu_draw(renderer->gl,
                  &(gpu_draw){.target = renderer->framebuffer->atlas, .clears = true});
    for (int i = 0; i < renderer->drawing->frame.dots_count; i++) {
        dot_layer layer = mote_dot_layer(renderer, sim, i, false);
        draw_quads(renderer, &layer);
    }
}

static void splat(mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device) {
    if (!mote_join_splats(renderer->framebuffer, is_on_device ? sim : NULL)) {
        renderer->info.reads_back = "more buffers than a shader can have";
        is_on_device = false;
        sync_particles(sim);
    }
    if (!renderer->framebuffer->pool.failed)
        mote_splat_dots(renderer, sim, is_on_device);
}

void mote_gl_draw_dots(mote_gl_renderer *renderer, const mote_sim *sim, bool is_on_device) {
    if (renderer->drawing->frame.dots_count == 0 || renderer->drawing->draw_list->is_sorted)
        return;

    if (renderer->dot_shader)
        rasterise(renderer, sim);
    else
        splat(renderer, sim, is_on_device);
    mote_gl_flatten(renderer);
}
