// Draws the map that a crowd walks on, with its goals and overlays.
#include "render/software/crowd_map.h"

#include "base/threads/parallel.h"
#include "mote/math/vec4.h"
#include "render/camera/crowd_view.h"
#include "sim/sim.h"
#include "solvers/crowd/operator/operator.h"

#define ROWS_PER_CHUNK 8

#define STROKE_SPACING 22.0f // pixels

// Light, before the tone curve, and coverage, so that the map shows on a light background too.
static const mote_vec4 ground_light = {0.004f, 0.006f, 0.012f, 0};
static const mote_vec4 rough_light = {0.012f, 0.05f, 0.026f, 0.6f};
static const mote_vec4 wall_light = {0.075f, 0.082f, 0.11f, 1};
static const mote_vec4 goal_light = {0.5f, 2.2f, 0.9f, 1};
static const mote_vec4 flow_light = {0.35f, 0.4f, 0.45f, 0.8f};
static const mote_vec4 density_light = {0.02f, 0.3f, 0.22f, 0.5f};
static const mote_vec4 pressure_light = {1.1f, 0.09f, 0.02f, 1};

typedef struct map_job {
    const hdr_framebuffer *framebuffer;
    const framebuffer_level *level;
    view eye;
    float gain;
    const crowd_setup *setup;
    const crowd_solver *crowd;
} map_job;

static mote_vec4 cell_light(const nav_grid *map, int column, int row) {
    if (column < 0 || row < 0 || column >= map->width || row >= map->height)
        return (mote_vec4){0};

    float cost = map->costs[cell_index(map, column, row)];
    return cost == 0 ? wall_light : mote_vec4_lerp(rough_light, ground_light, 1 / cost);
}

// Cells keep hard edges, blended over the width of one pixel. Both arguments are in cells.
static mote_vec4 terrain_light(const nav_grid *map, mote_vec2 at, float pixel) {
    int column = (int)floorf(at.x + 0.5f);
    int row = (int)floorf(at.y + 0.5f);
    float across = mote_clamp((at.x - (float)column) / MIN(pixel, 1) + 0.5f, 0, 1);
    float down = mote_clamp((at.y - (float)row) / MIN(pixel, 1) + 0.5f, 0, 1);

    mote_vec4 north = mote_vec4_lerp(cell_light(map, column - 1, row - 1),
                                     cell_light(map, column, row - 1), across);
    mote_vec4 south =
        mote_vec4_lerp(cell_light(map, column - 1, row), cell_light(map, column, row), across);
    return mote_vec4_lerp(north, south, down);
}

// How much of the pixel the goals' outlines cover.
static float goal_coverage(const crowd_solver *crowd, mote_vec2 at, float pixel) {
    int first = 0;
    int end = crowd->plan.target_count;
    if (end > MAX_OUTLINED_GOALS) {
        uint32_t word = crowd->map.words[cell_index(&crowd->map, (int)at.x, (int)at.y)];
        first = (int)(word >> HEADING_X_SHIFT) % MOTE_CROWD_MAX_GOALS;
        end = word & IN_GOAL ? first + 1 : first;
    }

    float coverage = 0;
    for (int i = first; i < end; i++) {
        const target *goal = &crowd->plan.targets[i];
        mote_vec2 out = {fabsf(at.x - goal->x) - goal->half_width,
                         fabsf(at.y - goal->y) - goal->half_height};
        float edge = MAX(out.x, out.y) - goal->radius;
        if (out.x > 0 && out.y > 0 && edge < 2 * pixel)
            edge = mote_vec2_length(out) - goal->radius;
        coverage = MAX(coverage, MAX(1 - fabsf(edge) / (1.2f * pixel), edge < 0 ? 0.04f : 0));
    }
    return coverage;
}

// A stroke in each square of a lattice, which brightens toward where the first group heads.
static float stroke_coverage(const crowd_solver *crowd, mote_vec2 at, float pixel) {
    float side = ceilf(STROKE_SPACING * pixel);
    mote_vec2 centre = {(floorf(at.x / side) + 0.5f) * side, (floorf(at.y / side) + 0.5f) * side};
    mote_vec2 heading =
        mote_crowd_solver_probe(crowd, mote_vec2_scale(centre, crowd->map.cell), 0).heading;

    mote_vec2 offset = mote_vec2_sub(at, centre);
    float along = mote_vec2_dot(offset, heading) / (0.8f * side) + 0.5f;
    float aside = fabsf(mote_vec2_cross(offset, heading)) / pixel;
    if (along < 0 || along > 1 || mote_vec2_length_squared(heading) == 0)
        return 0;
    return along * along * mote_clamp(0.6f + along - aside, 0, 1);
}

static mote_vec4 light_at(const map_job *job, mote_vec2 point, float pixel) {
    const crowd_solver *crowd = job->crowd;
    const nav_grid *map = &crowd->map;
    const bool *overlays = job->setup->overlays;
    mote_vec2 at = mote_vec2_scale(point, map->per_cell);
    if (!(at.x > -1 && at.y > -1 && at.x < (float)map->width + 1 && at.y < (float)map->height + 1))
        return (mote_vec4){0};

    mote_vec4 light = terrain_light(map, at, pixel);
    if (!is_on_map(map, point) || map->costs[cell_at(map, point)] == 0)
        return light;

    light = mote_vec4_add_scaled(light, goal_light, goal_coverage(crowd, at, pixel));
    if (overlays[OVERLAY_FLOW])
        light = mote_vec4_add_scaled(light, flow_light, stroke_coverage(crowd, at, pixel));
    if (!overlays[OVERLAY_DENSITY] && !overlays[OVERLAY_PRESSURE])
        return light;

    mote_crowd_sample sample = mote_crowd_solver_probe(crowd, point, 0);
    if (overlays[OVERLAY_DENSITY])
        light =
            mote_vec4_add_scaled(light, density_light, sample.density / crowd->desc.max_density);
    if (overlays[OVERLAY_PRESSURE])
        light = mote_vec4_add_scaled(light, pressure_light, sample.pressure * sample.pressure);
    return light;
}

static mote_vec4 pixel_light(const map_job *job, int x, int y) {
    const view *eye = &job->eye;
    float per_pixel = 1 / (eye->zoom * (float)job->level->height);
    float right = ((float)x - (float)(job->level->width - 1) / 2) * per_pixel;
    float up = ((float)(job->level->height - 1) / 2 - (float)y) * per_pixel;
    mote_vec3 aside = mote_vec3_add_scaled(mote_vec3_scale(eye->right, right), eye->up, up);

    mote_vec3 origin = eye->perspective ? eye->position : mote_vec3_add(eye->position, aside);
    mote_vec3 ray = eye->perspective ? mote_vec3_add(eye->forward, aside) : eye->forward;
    float depth = -origin.z / ray.z;
    if (!(depth > 0))
        return (mote_vec4){0};

    mote_vec2 point = {origin.x + depth * ray.x, origin.y + depth * ray.y};
    float metres = eye->perspective ? per_pixel * depth : per_pixel;
    return light_at(job, point, metres * job->crowd->map.per_cell);
}

static void draw_rows(void *argument, int chunk, int worker) {
    (void)worker;
    const map_job *job = argument;
    const framebuffer_level *level = job->level;

    for (int y = chunk * ROWS_PER_CHUNK; y < MIN((chunk + 1) * ROWS_PER_CHUNK, level->height);
         y++) {
        float *red = framebuffer_row(level, y);
        float *coverage = plane_row(job->framebuffer, job->framebuffer->coverage, y);
        for (int x = 0; x < level->width; x++) {
            float open = MAX(1 - coverage[x], 0);
            float gain = job->gain * open;
            mote_vec4 light = pixel_light(job, x, y);
            red[x] += gain * light.x;
            red[x + level->stride] += gain * light.y;
            red[x + 2 * level->stride] += gain * light.z;
            coverage[x] += open * MIN(light.w, 1);
        }
    }
}

void mote_draw_crowd_map(hdr_framebuffer *framebuffer, const render_settings *settings,
                         const view *eye, const mote_sim *sim, int system) {
    const system_state *state = &sim->systems[system];
    const solver_instance *crowd = crowd_of(state->system);

    map_job job = {framebuffer,
                   &framebuffer->levels[0],
                   mote_view_of_map(*eye, sim, system),
                   1 / MAX(settings->tone.exposure, 1e-12f),
                   crowd->setup,
                   crowd_state_of(state)->crowd->solver};
    mote_framebuffer_open_levels(framebuffer, 1);
    mote_parallel_for(framebuffer->context, DIVIDE_UP(job.level->height, ROWS_PER_CHUNK), draw_rows,
                      &job);
}
