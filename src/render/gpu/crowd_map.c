// Draws the map that a crowd walks on, from textures with a texel for each cell.
#include "render/gpu/renderer.h"

#include "device/shared_constants.h"
#include "render/camera/crowd_view.h"
#include "sim/sim.h"
#include "solvers/crowd/operator/operator.h"

static const shared_integer constants[] = {NAMED(MAX_OUTLINED_GOALS),
                                           NAMED(IN_GOAL),
                                           NAMED(HEADING_X_SHIFT),
                                           NAMED(MOTE_CROWD_MAX_GOALS),
                                           {0}};

typedef struct gl_map {
    GLuint program;
    GLuint costs, words, goals;
    GLuint overlay;     // at each corner of cells: density, pressure, and the next cell's heading
    mote_vec4 *samples; // for the largest map that has an overlay; NULL if none has
} gl_map;

static const crowd_solver *solver_of(const mote_sim *sim, int system, const crowd_setup **setup) {
    const system_state *state = &sim->systems[system];
    const solver_instance *crowd = crowd_of(state->system);
    *setup = crowd->setup;
    return ((const crowd_state *)state->solvers[crowd->index].data)->crowd;
}

static bool has_overlay(const crowd_setup *setup) {
    const bool *overlays = setup->overlays;
    return overlays[OVERLAY_DENSITY] || overlays[OVERLAY_PRESSURE] || overlays[OVERLAY_FLOW];
}

void mote_prepare_map(mote_gl_renderer *renderer, const mote_sim *sim) {
    gl_pool *pool = &renderer->pool;
    const render_settings *settings = &renderer->drawing->settings;
    if (settings->maps.count == 0)
        return;

    size_t corners = 0;
    for (int i = 0; i < settings->maps.count; i++) {
        const crowd_setup *setup;
        const nav_grid *map = &solver_of(sim, settings->maps.items[i], &setup)->map;
        if (!mote_gl_pool_fits(pool, map->width + 1, map->height + 1))
            return;
        if (has_overlay(setup))
            corners = MAX(corners, (size_t)(map->width + 1) * (map->height + 1));
    }

    gl_map *gpu_map = renderer->map = NEW(pool->memory, gl_map);
    pool->failed |= !gpu_map;
    if (!gpu_map)
        return;

    string_builder defines = {.memory = pool->memory};
    share_ints(&defines, constants);
    pool->failed |= defines.failed;
    gpu_map->program = mote_gl_pool_variant(pool, defines.bytes, "screen view map");
    gpu_map->costs = mote_gl_pool_texture(pool, GL_TEXTURE_2D);
    gpu_map->words = mote_gl_pool_texture(pool, GL_TEXTURE_2D);
    gpu_map->goals = mote_gl_pool_texture(pool, GL_TEXTURE_2D);
    gpu_map->overlay = mote_gl_pool_texture(pool, GL_TEXTURE_2D);
    renderer->unit_count = MAX(renderer->unit_count, 4);

    if (corners > 0) {
        gpu_map->samples = NEW_ARRAY(pool->memory, mote_vec4, corners);
        pool->failed |= !gpu_map->samples;
    }
}

bool mote_map_has_overlay(const mote_gl_renderer *renderer) {
    return renderer->map && renderer->map->samples;
}

static void upload_cells(const gl_map *gpu_map, const crowd_solver *crowd) {
    const nav_grid *map = &crowd->map;
    int first = cell_index(map, 0, 0);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, map->stride);
    mote_set_texture(gpu_map->program, "costs", 0, GL_TEXTURE_2D, gpu_map->costs);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, map->width, map->height, 0, GL_RED, GL_FLOAT,
                 map->costs + first);

    // Only a scene of many goals looks them up by cell.
    bool has_many = crowd->plan.target_count > MAX_OUTLINED_GOALS;
    mote_set_texture(gpu_map->program, "words", 1, GL_TEXTURE_2D, gpu_map->words);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, has_many ? map->width : 1, has_many ? map->height : 1,
                 0, GL_RED_INTEGER, GL_UNSIGNED_INT, map->words + first);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);

    mote_set_texture(gpu_map->program, "goals", 2, GL_TEXTURE_2D, gpu_map->goals);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, TARGET_FLOATS / 4, crowd->plan.target_count, 0,
                 GL_RGBA, GL_FLOAT, crowd->plan.targets);
    mote_set_int(gpu_map->program, "goal_count", crowd->plan.target_count);
}

// A probe inside a wall gives no data, so this looks for a free cell around the corner.
static mote_vec4 sample_corner(const crowd_solver *crowd, int column, int row) {
    const float inside = 0.01f; // cells
    for (int i = 0; i < 4; i++) {
        mote_vec2 at = {(float)column + (i % 2 ? -inside : inside),
                        (float)row + (i / 2 ? -inside : inside)};
        mote_crowd_sample found =
            mote_crowd_solver_probe(crowd, mote_vec2_scale(at, crowd->map.cell), 0);
        mote_vec2 heading = i == 0 ? found.heading : (mote_vec2){0};
        if (found.cost > 0)
            return (mote_vec4){found.density / crowd->desc.max_density, found.pressure, heading.x,
                               heading.y};
    }
    return (mote_vec4){0};
}

static void upload_overlay(const gl_map *gpu_map, const crowd_solver *crowd,
                           const crowd_setup *setup) {
    int columns = crowd->map.width + 1;
    int rows = crowd->map.height + 1;
    mote_set_texture(gpu_map->program, "overlay", 3, GL_TEXTURE_2D, gpu_map->overlay);
    if (!has_overlay(setup))
        return;

    for (int i = 0; i < columns * rows; i++)
        gpu_map->samples[i] = sample_corner(crowd, i % columns, i / columns);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, columns, rows, 0, GL_RGBA, GL_FLOAT,
                 gpu_map->samples);
}

static void draw_map(const mote_gl_renderer *renderer, const mote_sim *sim, int system) {
    const gl_map *gpu_map = renderer->map;
    const crowd_setup *setup;
    const crowd_solver *crowd = solver_of(sim, system, &setup);
    GLuint program = gpu_map->program;
    const gl_target *sharp = &renderer->framebuffer->levels[0];
    view eye = mote_view_of_map(renderer->drawing->lens.eye, sim, system);
    view_uniforms uniforms = mote_view_uniforms(&eye, sharp->width, sharp->height);
    mote_use_target(sharp);
    mote_use_program(program, &uniforms);
    upload_cells(gpu_map, crowd);
    upload_overlay(gpu_map, crowd, setup);

    mote_set_float(program, "per_cell", crowd->map.per_cell);
    mote_set_float(program, "gain", 1 / MAX(renderer->drawing->frame.exposure, 1e-12f));
    mote_set_int(program, "shows_density", setup->overlays[OVERLAY_DENSITY]);
    mote_set_int(program, "shows_pressure", setup->overlays[OVERLAY_PRESSURE]);
    mote_set_int(program, "shows_flow", setup->overlays[OVERLAY_FLOW]);

    // The map lies behind the solids, which are already in the framebuffer.
    mote_set_blend(renderer->gl, GL_FUNC_ADD, GL_ONE_MINUS_DST_ALPHA, GL_ONE);
    draw_screen(renderer->empty_array);
}

void mote_gl_draw_map(const mote_gl_renderer *renderer, const mote_sim *sim) {
    const render_settings *settings = &renderer->drawing->settings;
    for (int i = 0; i < settings->maps.count; i++)
        draw_map(renderer, sim, settings->maps.items[i]);
}
