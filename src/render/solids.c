// Turns linked points into lit vertices for the raster.
//
// The lights move with the camera, so that any view shows the folds.
#include "render/solids.h"

#include "base/context.h"
#include "render/raster.h"
#include "sim/sim.h"

#define FARTHEST 1e12f  // metres from the camera, so that products stay finite
#define BRIGHTEST 1e12f // of a colour

// A line with no width of its own is this wide at the camera's target, in picture heights.
#define PLAIN_WIDTH 0.003f

// Linear, for points with no colour at all.
static const float plain_tint[3] = {0.5f, 0.6f, 0.8f};

typedef struct solid {
    const link_look *look;
    layer points; // for their columns
    const system_links *links;
} solid;

struct solids {
    film *canvas;
    const shot *plan;
    float gain; // undoes an exposure that was metered for the sprites
    LIST(solid) all;
    LIST(figure) figures;

    float *depths;
    float *alphas;

    // For each linked point of the solid in hand.
    mote_vec3 *positions;
    mote_vec3 *normals;
    mote_vec3 *colors;
};

static bool list_wires(arena *memory, const mesh *parts, figure *made) {
    arena scratch = {.context = memory->context};
    int edge_count = 0;
    const mesh_edge *edges = mote_list_edges(&scratch, parts, &edge_count);
    made->count = parts->line_count + edge_count;
    uint32_t *ends = edges ? NEW_ARRAY(memory, uint32_t, 2 * (size_t)made->count + 1) : NULL;

    for (int i = 0; ends && i < made->count; i++)
        memcpy(ends + 2 * i, i < edge_count ? edges[i].ends : parts->lines + 2 * (i - edge_count),
               2 * sizeof *ends);
    mote_arena_release(&scratch);
    made->indices = ends;
    return ends != NULL;
}

static bool add_solid(arena *memory, solids *drawn, const particle_system *system, int number,
                      const link_look *look) {
    const mesh *parts = &system->links.parts;
    figure made = {.indices = parts->lines, .corners = 2, .count = parts->line_count};
    if (look->is_surface)
        made = (figure){.indices = parts->triangles, .corners = 3, .count = parts->triangle_count};
    else if (look->has_edges && !list_wires(memory, parts, &made))
        return false;

    solid added = {.look = look, .points = {.system = number}, .links = &system->links};
    bool has_own_color = mote_find_column(system, "Cd.r") != NO_COLUMN;
    for (int k = 0; k < 3; k++)
        added.points.tint[k] = look->has_color ? look->color[k] : has_own_color ? 1 : plain_tint[k];

    made.vertices = NEW_ARRAY(memory, vertex, parts->point_count);
    made.runs = NEW_ARRAY(memory, row_range, made.count / RASTER_RUN + 1);
    return made.vertices && made.runs && PUSH(memory, drawn->all, added) &&
           PUSH(memory, drawn->figures, made);
}

static bool make_room(arena *memory, solids *drawn, const mote_effect *effect) {
    int linked = 0;
    for (int i = 0; i < drawn->all.count; i++)
        linked = MAX(linked, drawn->all.items[i].links->parts.point_count);

    size_t sprites = 1;
    for (int i = 0; i < drawn->plan->layers.count; i++)
        sprites = MAX(sprites,
                      (size_t)effect->systems[drawn->plan->layers.items[i].system].info.capacity);

    const film_level *level = &drawn->canvas->levels[0];
    drawn->depths = NEW_ARRAY(memory, float, (size_t)level->width * level->height);
    drawn->alphas = NEW_ARRAY(memory, float, ROUND_UP(sprites, 32));
    drawn->positions = NEW_ARRAY(memory, mote_vec3, linked);
    drawn->normals = NEW_ARRAY(memory, mote_vec3, linked);
    drawn->colors = NEW_ARRAY(memory, mote_vec3, linked);
    return drawn->depths && drawn->alphas && drawn->positions && drawn->normals && drawn->colors &&
           mote_reserve_scratch(effect->context, mote_raster_scratch_size(drawn->canvas));
}

solids *mote_solids_create(arena *memory, const mote_effect *effect, const shot *plan,
                           film *canvas) {
    solids *drawn = NEW(memory, solids);
    if (!drawn)
        return NULL;

    *drawn =
        (solids){canvas, plan, .gain = effect->look.has_exposure ? 1 : 1 / plan->style.exposure};
    for (const layer *part = plan->layers.items; part < plan->layers.items + plan->layers.count;
         part++) {
        const particle_system *system = &effect->systems[part->system];
        for (int i = 0; part->is_solid && i < system->links.looks.count; i++)
            if (!add_solid(memory, drawn, system, part->system, &system->links.looks.items[i]))
                return NULL;
    }
    return drawn->all.count == 0 || make_room(memory, drawn, effect) ? drawn : NULL;
}

// To the right, up and away, in the camera's frame.
static mote_vec3 in_view(const view *eye, const sprite_set *points, int row) {
    mote_vec3 offset =
        mote_vec3_sub(mote_vec3_make(points->position[0][row], points->position[1][row],
                                     points->position[2][row]),
                      eye->position);
    return mote_vec3_make(mote_vec3_dot(offset, eye->right), mote_vec3_dot(offset, eye->up),
                          mote_vec3_dot(offset, eye->forward));
}

static float pixels_per_metre(const solids *drawn, const view *eye) {
    return eye->zoom * (float)drawn->canvas->levels[0].height;
}

static vertex project(const solids *drawn, const view *eye, mote_vec3 at) {
    const film_level *level = &drawn->canvas->levels[0];
    float w = eye->perspective ? at.z : 1;
    return (vertex){.x = w * (float)(level->width - 1) / 2 + at.x * pixels_per_metre(drawn, eye),
                    .y = w * (float)(level->height - 1) / 2 - at.y * pixels_per_metre(drawn, eye),
                    .w = w,
                    .depth = at.z};
}

static void gather_points(solids *drawn, const view *eye, const solid *of, const mote_sim *sim) {
    sprite_set points = mote_layer_sprites(&of->points, sim);
    const uint32_t *ids = sim->populations[of->points.system].points.id;
    for (int i = 0; i < of->links->parts.point_count; i++)
        drawn->positions[i] = mote_vec3_make(NAN, NAN, NAN);

    for (int row = 0; row < points.count; row++) {
        uint32_t point = ids[row] - of->links->first_id;
        mote_vec3 at = in_view(eye, &points, row);
        if (point >= (uint32_t)of->links->parts.point_count || !(mote_vec3_length(at) < FARTHEST))
            continue;

        float color[3];
        for (int k = 0; k < 3; k++)
            color[k] = mote_clamp(points.tint[k] * (points.color[k] ? points.color[k][row] : 1), 0,
                                  BRIGHTEST);
        drawn->positions[point] = at;
        drawn->colors[point] = mote_vec3_make(color[0], color[1], color[2]);
    }
}

// A warm key light from the upper left, some of which comes through the cloth; a cool fill from
// the sky and the right; and the sheen of a weave. `normal` faces the camera.
static mote_vec3 light_cloth(mote_vec3 color, mote_vec3 normal, mote_vec3 to_eye) {
    static const mote_vec3 key = {-0.72f, 0.48f, -0.5f};
    static const mote_vec3 key_color = {1.75f, 1.6f, 1.4f};
    static const mote_vec3 fill = {0.7f, 0.7f, -0.14f};
    static const mote_vec3 fill_color = {0.14f, 0.18f, 0.28f};

    float facing = mote_vec3_dot(normal, key);
    float direct = facing > 0 ? facing * (0.3f + 0.7f * facing) : -0.12f * facing;
    mote_vec3 light = mote_vec3_scale(fill_color, 1 + 0.6f * mote_vec3_dot(normal, fill));
    light = mote_vec3_add_scaled(light, key_color, direct);

    float sheen = mote_vec3_dot(normal, mote_vec3_normalize(mote_vec3_add(key, to_eye)));
    sheen = MAX(sheen, 0);
    for (int i = 0; i < 5; i++)
        sheen *= sheen;
    mote_vec3 gloss = mote_vec3_add_scaled(mote_vec3_scale(key_color, 0.03f), color, 0.7f);
    return mote_vec3_add_scaled(mote_vec3_mul(color, light), gloss, sheen);
}

static void light_vertices(solids *drawn, const view *eye, const solid *of, vertex *vertices) {
    if (of->look->is_surface)
        mote_mesh_normals(&of->links->parts, drawn->positions, drawn->normals);

    for (int i = 0; i < of->links->parts.point_count; i++) {
        mote_vec3 at = drawn->positions[i];
        mote_vec3 to_eye =
            eye->perspective ? mote_vec3_normalize(mote_vec3_negate(at)) : mote_vec3_make(0, 0, -1);
        vertices[i] = project(drawn, eye, at);

        // The camera's frame is left-handed, which turns the normals around.
        for (int side = 0; side < 2; side++) {
            mote_vec3 normal = mote_vec3_scale(drawn->normals[i], side ? 1.0f : -1.0f);
            mote_vec3 color = drawn->colors[i];
            vertices[i].light[side] = mote_vec3_scale(
                of->look->is_surface ? light_cloth(color, normal, to_eye) : color, drawn->gain);
        }
    }
}

void mote_draw_solids(solids *drawn, const view *eye, const mote_sim *sim) {
    for (int i = 0; i < drawn->all.count; i++) {
        const solid *of = &drawn->all.items[i];
        figure *made = &drawn->figures.items[i];
        float plain_width = PLAIN_WIDTH / view_scale_at(eye, drawn->plan->camera.target);
        made->radius = (of->look->width > 0 ? of->look->width : plain_width) / 2;
        made->pixels_per_metre = pixels_per_metre(drawn, eye);

        gather_points(drawn, eye, of, sim);
        light_vertices(drawn, eye, of, made->vertices);
    }

    if (drawn->all.count > 0)
        mote_raster_figures(drawn->canvas, drawn->figures.items, drawn->figures.count,
                            drawn->depths);
}

// A sprite is a ball, so one on a surface shows.
void mote_hide_sprites(solids *drawn, const view *eye, sprite_set *sprites) {
    const film_level *level = &drawn->canvas->levels[0];
    if (drawn->all.count == 0)
        return;

    for (int row = 0; row < sprites->count; row++) {
        vertex at = project(drawn, eye, in_view(eye, sprites, row));
        float x = mote_clamp(at.x / at.w + 0.5f, 0, (float)level->width - 1);
        float y = mote_clamp(at.y / at.w + 0.5f, 0, (float)level->height - 1);
        float radius = sprites->size / 2 * (sprites->scale ? sprites->scale[row] : 1);
        bool shows = at.depth - radius < drawn->depths[(size_t)y * level->width + (size_t)x];
        drawn->alphas[row] = !shows ? 0 : sprites->color[3] ? sprites->color[3][row] : 1;
    }
    sprites->color[3] = drawn->alphas;
}
