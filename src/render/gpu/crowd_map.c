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
    gpu_texture *costs, *words, *goals;

    // At each corner of cells: density, pressure, and the next cell's heading. NULL for no overlay.
    gpu_texture *overlay;
    mote_vec4 *samples;
} gl_map;

// The uniforms of view.glsl and map.glsl.
typedef struct map_arguments {
    view_uniforms eye;
    mote_vec2 map_size;
    int32_t goal_count;
    float per_cell;
    int32_t shows_density, shows_pressure, shows_flow, has_host_depths;
} map_arguments;

static const crowd_solver *solver_of(const mote_sim *sim, int system, const crowd_setup **setup) {
    const system_state *state = &sim->systems[system];
    *setup = crowd_of(state->system)->setup;
    return crowd_state_of(state)->crowd->solver;
}

static bool has_overlay(const crowd_setup *setup) {
    const bool *overlays = setup->overlays;
    return overlays[OVERLAY_DENSITY] || overlays[OVERLAY_PRESSURE] || overlays[OVERLAY_FLOW];
}

static void make_textures(gpu_pool *pool, gl_map *gpu_map, const mote_sim *sim, int system) {
    const crowd_setup *setup;
    const nav_grid *map = &solver_of(sim, system, &setup)->map;
    gpu_map->costs = mote_gpu_target(pool, map->width, map->height, GPU_R32F);
    gpu_map->words = mote_gpu_target(pool, map->width, map->height, GPU_RGBA8);
    gpu_map->goals = mote_gpu_target(pool, TARGET_FLOATS / 4, MOTE_CROWD_MAX_GOALS, GPU_RGBA32F);
    if (pool->failed || !has_overlay(setup))
        return;

    gpu_map->overlay = mote_gpu_target(pool, map->width + 1, map->height + 1, GPU_RGBA32F);
    gpu_map->samples =
        NEW_ARRAY(pool->memory, mote_vec4, (size_t)(map->width + 1) * (map->height + 1));
    pool->failed |= !gpu_map->samples;
}

void mote_prepare_map(mote_gl_renderer *renderer, const mote_sim *sim) {
    gpu_pool *pool = &renderer->pool;
    const render_settings *settings = &renderer->drawing->settings;
    if (settings->maps.count == 0)
        return;

    string_builder defines = {.memory = pool->memory};
    share_ints(&defines, constants);
    renderer->maps = NEW_ARRAY(pool->memory, gl_map, settings->maps.count);
    pool->failed |= defines.failed || !renderer->maps;
    renderer->map_shader = mote_gpu_shader(
        pool, &(gpu_shader_desc){"map.glsl", sizeof(map_arguments), .definitions = defines.bytes});
    for (int i = 0; i < settings->maps.count && !pool->failed; i++)
        make_textures(pool, &renderer->maps[i], sim, settings->maps.items[i]);
}

bool mote_map_has_overlay(const mote_gl_renderer *renderer) {
    for (int i = 0; i < renderer->drawing->settings.maps.count; i++)
        if (renderer->maps[i].overlay)
            return true;
    return false;
}

static void upload_cells(mote_gl *gl, const gl_map *gpu_map, const crowd_solver *crowd) {
    const nav_grid *map = &crowd->map;
    int first = cell_index(map, 0, 0);
    gpu_texels cells = {map->costs + first, map->width, map->height, .stride = map->stride};
    mote_gpu_upload_texels(gl, gpu_map->costs, cells);

    // Only a scene of many goals looks them up by cell.
    cells.bytes = map->words + first;
    if (crowd->plan.target_count > MAX_OUTLINED_GOALS)
        mote_gpu_upload_texels(gl, gpu_map->words, cells);

    mote_gpu_upload_texels(gl, gpu_map->goals,
                           (gpu_texels){crowd->plan.targets, TARGET_FLOATS / 4,
                                        crowd->plan.target_count, .stride = TARGET_FLOATS / 4});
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

static void upload_overlay(mote_gl *gl, const gl_map *gpu_map, const crowd_solver *crowd) {
    int columns = crowd->map.width + 1;
    int rows = crowd->map.height + 1;
    for (int i = 0; i < columns * rows; i++)
        gpu_map->samples[i] = sample_corner(crowd, i % columns, i / columns);
    mote_gpu_upload_texels(gl, gpu_map->overlay,
                           (gpu_texels){gpu_map->samples, columns, rows, .stride = columns});
}

static void draw_map(const mote_gl_renderer *renderer, const gl_map *gpu_map, const mote_sim *sim,
                     int system) {
    const crowd_setup *setup;
    const crowd_solver *crowd = solver_of(sim, system, &setup);
    upload_cells(renderer->gl, gpu_map, crowd);
    if (gpu_map->overlay)
        upload_overlay(renderer->gl, gpu_map, crowd);

    view eye = mote_view_of_map(renderer->drawing->lens.eye, sim, system);
    map_arguments arguments = {.eye = view_uniforms_of(&eye, renderer->framebuffer),
                               .map_size = {(float)crowd->map.width, (float)crowd->map.height},
                               .goal_count = crowd->plan.target_count,
                               .per_cell = crowd->map.per_cell,
                               .shows_density = setup->overlays[OVERLAY_DENSITY],
                               .shows_pressure = setup->overlays[OVERLAY_PRESSURE],
                               .shows_flow = setup->overlays[OVERLAY_FLOW],
                               .has_host_depths = renderer->host_depths != NULL};

    // The map lies behind the solids, which are already in the framebuffer.
    draw_screen(renderer, (gpu_draw){renderer->map_shader, renderer->framebuffer->levels[0],
                                     .blend = GPU_UNDER, .arguments = &arguments,
                                     .textures = {gpu_map->costs, gpu_map->words, gpu_map->goals,
                                                  or_blank(renderer, gpu_map->overlay),
                                                  or_blank(renderer, renderer->host_depths)}});
}

void mote_gl_draw_map(const mote_gl_renderer *renderer, const mote_sim *sim) {
    const render_settings *settings = &renderer->drawing->settings;
    for (int i = 0; i < settings->maps.count; i++)
        draw_map(renderer, &renderer->maps[i], sim, settings->maps.items[i]);
}
