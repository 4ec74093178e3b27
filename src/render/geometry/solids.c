// Solids, as vertices and instances: meshes, cloth, ropes and colliders.
#include "render/geometry/solids.h"

#include "base/threads/parallel.h"
#include "render/geometry/grid_layers.h"
#include "render/geometry/models.h"
#include "render/point_set.h"
#include "render/style_values.h"
#include "sim/colliders.h"

#define NEARER 0x1p-12f // of its distance, or of an orthographic picture's height
#define CHUNK 4096      // instances

// A line with no width of its own is this wide at the camera's target, in picture heights.
#define DEFAULT_WIDTH 0.003f

// Enough to make and shade an outline whose triangles have this many corners.
#define RESHAPING_BYTES(corners) (128 * ((size_t)(corners) + 1024))

// Linear, for linked points with no colour at all.
static const float default_tint[3] = {0.5f, 0.6f, 0.8f};

static const mote_instance identity_instance = {
    .scale = 1, .rotation = {0, 0, 0, 1}, .color = {1, 1, 1}};

static bool add_solid(arena *memory, solids *set, solid_source from, mote_solid solid) {
    set->is_lit |= from.material != NULL;
    return PUSH(memory, set->sources, from) && PUSH(memory, set->all, solid);
}

static float least_alpha(const style_values *values, size_t offset, const float color[4]) {
    for (int i = 0; i < values->count; i++)
        if ((size_t)values->items[i].offset == offset && values->items[i].program &&
            values->items[i].size == 4)
            return 0;
    return color[3];
}

// `alpha` is below 1 if it ever may be.
static void note_alpha(solids *set, const particle_system *system, float alpha,
                       solid_source *from) {
    from->opacity = mote_clamp(alpha, 0, 1);
    if (from->material->is_holdout)
        return;

    from->has_alpha = alpha < 1 || find_column(system, "Cd.a") != NO_COLUMN;
    set->has_alpha |= from->has_alpha;
    set->fades |= alpha < 1 || (from->has_alpha && system->fades);
}

static bool list_wires(arena *memory, const mesh *parts, mote_solid *solid) {
    arena scratch = {.context = memory->context};
    int edge_count = 0;
    const mesh_edge *edges = mote_list_edges(&scratch, parts, &edge_count);
    int count = parts->line_count + edge_count;
    uint32_t *ends = edges ? NEW_ARRAY(memory, uint32_t, 2 * (size_t)count + 1) : NULL;

    for (int i = 0; ends && i < count; i++)
        memcpy(ends + 2 * i, i < edge_count ? edges[i].ends : parts->lines + 2 * (i - edge_count),
               2 * sizeof *ends);
    mote_arena_release(&scratch);
    solid->indices = ends;
    solid->index_count = 2 * count;
    return ends != NULL;
}

static bool add_links(arena *memory, solids *set, const particle_system *system, int number,
                      const link_style *style) {
    const mesh *parts = &system->links.parts;
    mote_solid solid = {.indices = style->is_surface ? parts->triangles : parts->lines,
                        .index_count =
                            style->is_surface ? 3 * parts->triangle_count : 2 * parts->line_count,
                        .vertex_count = parts->point_count,
                        .line_width = style->is_surface ? 0 : DEFAULT_WIDTH,
                        .deforms = true};
    if (!style->is_surface && style->has_edges && !list_wires(memory, parts, &solid))
        return false;

    solid_source from = {
        .layer = {.system = number}, .linked = NEW(memory, link_style), .capacity = 1};
    if (!from.linked)
        return false;

    *from.linked = *style;
    from.material = &from.linked->material;
    bool has_own_color = find_column(system, "Cd.r") != NO_COLUMN;
    for (int k = 0; k < 3; k++)
        from.layer.tint[k] = style->has_color ? style->color[k]
                             : has_own_color  ? 1
                                              : default_tint[k];

    solid.vertices = from.vertices = NEW_ARRAY(memory, mote_vertex, parts->point_count);
    from.alphas = NEW_ARRAY(memory, float, parts->point_count);
    note_alpha(set, system,
               style->has_color
                   ? least_alpha(&style->values, offsetof(link_style, color), style->color)
                   : 1,
               &from);
    return solid.vertices && from.alphas && add_solid(memory, set, from, solid);
}

static bool add_backing(arena *memory, solids *set, const render_layer *layer) {
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    solid_source from = {*layer, .capacity = 1, .vertices = NEW_ARRAY(memory, mote_vertex, 4)};
    mote_solid solid = {from.vertices, indices, .vertex_count = 4, .index_count = 6,
                        .deforms = true};
    return from.vertices && add_solid(memory, set, from, solid);
}

static bool is_plain_sphere(const point_style *style) {
    bool is = style->model == MODEL_SPHERE && style->shape != SHAPE_FROM_FILE;
    for (int k = 0; k < 3; k++)
        is &= style->scale[k] == 1 && style->pivot[k] == 0;
    return is;
}

static bool add_layer(arena *memory, solids *set, const mote_effect *effect,
                      const render_layer *layer) {
    const particle_system *system = &effect->systems[layer->system];
    if (layer->grid)
        return !layer->has_backing || add_backing(memory, set, layer);

    if (layer->style && layer->style->kind == STYLE_MESHES) {
        mote_solid solid = {0};
        solid_source from = {.layer = *layer,
                             .original = layer,
                             .material = &layer->style->material,
                             .is_sphere = is_plain_sphere(layer->style)};
        note_alpha(
            set, system,
            least_alpha(&layer->style->values, offsetof(point_style, color), layer->style->color),
            &from);
        return mote_make_model(memory, layer->style, &solid, &from.skin.uvs) &&
               (!from.skin.uvs ||
                mote_make_skin(memory, layer->style, from.has_alpha, &solid, &from.skin)) &&
               add_solid(memory, set, from, solid);
    }

    for (int i = 0; !layer->style && i < system->links.styles.count; i++)
        if (!add_links(memory, set, system, layer->system, &system->links.styles.items[i]))
            return false;
    return true;
}

static bool shade_collider(arena *memory, arena *scratch, const mote_sim *sim, int index,
                           mote_solid *solid) {
    mesh_geometry outline;
    return mote_collider_outline(sim, index, scratch, &outline) &&
           mote_make_smooth_mesh(memory, scratch, &outline, solid);
}

// A solid's indices never change, so an outline that can has a vertex for each corner.
static bool add_collider(arena *memory, solids *set, const mote_sim *sim, int index) {
    solid_source from = {.layer = {.system = sim->effect->colliders.items[index]->system},
                         .material = &set->style->collider_material,
                         .collider = index,
                         .capacity = 1};
    mote_solid solid = {0};
    int corners = 3 * mote_collider_outline_room(sim, index);
    if (corners == 0) {
        arena scratch = {.context = memory->context};
        bool is_shaded = shade_collider(memory, &scratch, sim, index, &solid);
        mote_arena_release(&scratch);
        return is_shaded && (solid.index_count == 0 || add_solid(memory, set, from, solid));
    }

    set->reshaping.block_size = MAX(set->reshaping.block_size, RESHAPING_BYTES(corners));
    uint32_t *indices = NEW_ARRAY(memory, uint32_t, corners);
    from.vertices = NEW_ARRAY(memory, mote_vertex, corners);
    for (int i = 0; indices && i < corners; i++)
        indices[i] = (uint32_t)i;
    solid = (mote_solid){from.vertices, indices, .vertex_count = corners, .index_count = corners,
                         .deforms = true};
    return indices && from.vertices && add_solid(memory, set, from, solid);
}

// With a ground, a plane that lies on it is not drawn.
static bool lies_on_ground(const solids *set, const solid_source *from, const mote_sim *sim) {
    const mote_instance *placed = from->instances;
    mote_vec3 up = mote_vec3_normalize(vec3_of(set->style->camera.up));
    mote_vec3 normal = mote_quat_rotate(placed->rotation, mote_vec3_make(0, 1, 0));
    return set->style->ground.is_shown &&
           sim->effect->colliders.items[from->collider]->shape.kind == SHAPE_PLANE &&
           mote_vec3_dot(normal, up) > 0.99999f &&
           fabsf(mote_vec3_dot(placed->position, up) - set->style->ground.height) < 1e-3f;
}

static bool add_all(arena *memory, solids *set, const mote_sim *sim,
                    const render_settings *settings) {
    int linked = 1;
    for (int i = 0; i < settings->layers.count; i++) {
        const render_layer *layer = &settings->layers.items[i];
        linked = MAX(linked, sim->effect->systems[layer->system].links.parts.point_count);
        if (!add_layer(memory, set, sim->effect, layer))
            return false;
    }

    for (int i = 0; sim->effect->style.shows_colliders && i < sim->effect->colliders.count; i++) {
        bool is_shown = settings->is_drawn[sim->effect->colliders.items[i]->system];
        if (is_shown && !add_collider(memory, set, sim, i))
            return false;
    }

    set->positions = NEW_ARRAY(memory, mote_vec3, linked);
    set->normals = NEW_ARRAY(memory, mote_vec3, linked);
    return set->positions && set->normals;
}

solids *mote_solids_create(arena *memory, const mote_sim *sim, const render_settings *settings,
                           mote_geometry *frame) {
    solids *set = NEW(memory, solids);
    if (!set)
        return NULL;

    set->style = &settings->style;
    set->context = set->reshaping.context = memory->context;
    if (!add_all(memory, set, sim, settings))
        return NULL;

    frame->solids = set->all.items;
    frame->solid_count = set->all.count;
    return set;
}

bool mote_solids_reserve(solids *set, const int *capacities) {
    if (set->reshaping.block_size > 0 && !set->reshaping.blocks && !NEW(&set->reshaping, char))
        return false;

    for (int i = 0; i < set->sources.count; i++) {
        solid_source *from = &set->sources.items[i];
        int capacity = solid_meshes(set, i) ? capacities[from->layer.system] : from->capacity;
        if (from->instances && capacity == from->capacity)
            continue;
        if (!mote_replace(set->context, &from->instances, MAX(capacity, 1), sizeof(mote_instance)))
            return false;

        from->capacity = capacity;
        set->all.items[i].instances = from->instances;
    }
    return true;
}

void mote_restyle_solids(solids *set, const mote_sim *sim) {
    for (int i = 0; i < set->sources.count; i++) {
        solid_source *from = &set->sources.items[i];
        link_style *links = from->linked;
        if (from->original) {
            from->layer = *from->original;
            from->opacity = mote_clamp(from->layer.style->color[3], 0, 1);
        }
        if (links)
            mote_apply_style_values(&links->values, sim, shown_time(sim), 0, links);
        if (links && links->has_color) {
            memcpy(from->layer.tint, links->color, sizeof from->layer.tint);
            from->opacity = mote_clamp(links->color[3], 0, 1);
        }
    }
}

void mote_solids_destroy(solids *set) {
    if (set)
        mote_arena_release(&set->reshaping);
    for (int i = 0; set && i < set->sources.count; i++)
        mote_release(set->context, set->sources.items[i].instances);
}

static void update_links(solids *set, const solid_source *from, const mote_sim *sim) {
    const system_links *links = &sim->effect->systems[from->layer.system].links;
    point_set points = mote_layer_points(&from->layer, sim);
    for (int i = 0; i < links->parts.point_count; i++) {
        set->positions[i] = mote_vec3_make(NAN, NAN, NAN);
        from->alphas[i] = 1;
    }

    for (int row = 0; row < points.sprites.count; row++) {
        uint32_t point = points.id[row] - links->first_id;
        mote_vec3 at = vector_at(points.sprites.position, row);
        if (point < (uint32_t)links->parts.point_count && mote_vec3_length(at) < FARTHEST) {
            set->positions[point] = at;
            from->vertices[point].color = point_color(&points, row);
            from->alphas[point] = point_opacity(&points, row);
        }
    }

    if (from->linked->is_surface)
        mote_mesh_normals(&links->parts, set->positions, set->normals);
    for (int i = 0; i < links->parts.point_count; i++) {
        from->vertices[i].position = set->positions[i];
        from->vertices[i].normal = from->linked->is_surface ? set->normals[i] : (mote_vec3){0};
    }
}

// Cloth lies exactly on a collider or the ground, whose surface would speckle through it. So it is
// drawn a little nearer, along the lines of sight.
static mote_instance nearer_instance(const view *eye) {
    mote_instance nearer = identity_instance;
    nearer.scale = eye->perspective ? 1 - NEARER : 1;
    nearer.position = eye->perspective ? mote_vec3_scale(eye->position, 1 - nearer.scale)
                                       : mote_vec3_scale(eye->forward, -NEARER / eye->zoom);
    return nearer;
}

// With no colour and no normals, it gives no light.
static void place_backing(const solid_source *from, const mote_sim *sim) {
    mote_vec3 place[3];
    mote_place_image(&from->layer, sim, place);
    for (int i = 0; i < 4; i++)
        from->vertices[i].position = mote_vec3_add_scaled(
            mote_vec3_add_scaled(place[0], place[1], i % 2 ? 1 : -1), place[2], i / 2 ? 1 : -1);
    from->instances[0] = identity_instance;
}

// Spare triangles have no area.
static bool reshape_collider(arena *scratch, solid_source *from, int corners, const mote_sim *sim) {
    uint64_t key = mote_collider_outline_key(sim, from->collider);
    if (key == from->outline_key)
        return true;

    mote_solid shaded = {0};
    bool is_shaded = shade_collider(scratch, scratch, sim, from->collider, &shaded);
    for (int i = 0; is_shaded && i < corners; i++)
        from->vertices[i] =
            i < shaded.index_count ? shaded.vertices[shaded.indices[i]] : (mote_vertex){0};
    from->outline_key = is_shaded ? key : 0;
    mote_arena_reset(scratch);
    return is_shaded;
}

bool mote_reshape_colliders(solids *set, const mote_sim *sim) {
    for (int i = 0; i < set->sources.count; i++) {
        solid_source *from = &set->sources.items[i];
        if (from->vertices && !from->linked && !from->layer.grid &&
            !reshape_collider(&set->reshaping, from, set->all.items[i].vertex_count, sim))
            return false;
    }
    return true;
}

static void pose_collider(const solid_source *from, const mote_sim *sim) {
    mote_instance placed = identity_instance;
    placed.color = vec3_of(sim->effect->style.collider_color);
    placed.scale = mote_collider_pose(sim, from->collider, &placed.position, &placed.rotation);

    bool is_local = sim->effect->systems[from->layer.system].is_local !=
                    sim->effect->colliders.items[from->collider]->is_in_other_space;
    if (is_local && sim->motion.is_posed) {
        placed.scale *= sim_scale(sim).y;
        placed.position = pose_apply(sim->motion.goal, with_scale(sim, placed.position));
        placed.rotation = mote_quat_mul(sim->motion.goal.rotation,
                                        mirror_rotation(sim_scale(sim), placed.rotation));
    }
    from->instances[0] = placed;
}

typedef struct instance_job {
    point_set points;
    mote_vec3 to_camera;
    mote_instance *instances;
} instance_job;

static void fill_instances(void *argument, int chunk, int worker) {
    (void)worker;
    const instance_job *job = argument;
    const point_set *points = &job->points;
    for (int row = chunk * CHUNK; row < MIN((chunk + 1) * CHUNK, points->sprites.count); row++)
        job->instances[row] =
            (mote_instance){vector_at(points->sprites.position, row), point_size(points, row),
                            mote_point_rotation(points, row, job->to_camera),
                            point_color(points, row), point_motion(points, row)};
}

static float line_width(const link_style *style, const view *eye, mote_vec3 target) {
    float scale = view_scale_at(eye, target);
    return style->width > 0 ? style->width : DEFAULT_WIDTH / (scale > 0 ? scale : eye->zoom);
}

void mote_update_solid(solids *set, int solid, const mote_sim *sim, const view *eye,
                       mote_vec3 target) {
    const solid_source *from = &set->sources.items[solid];
    mote_solid *updated = &set->all.items[solid];
    updated->instance_count = 1;

    if (from->linked) {
        updated->line_width = from->linked->is_surface ? 0 : line_width(from->linked, eye, target);
        update_links(set, from, sim);
        from->instances[0] = from->linked->is_surface ? nearer_instance(eye) : identity_instance;
    } else if (from->layer.grid) {
        place_backing(from, sim);
    } else if (!from->layer.style) {
        pose_collider(from, sim);
        updated->instance_count = !lies_on_ground(set, from, sim);
    } else {
        instance_job job = {mote_layer_points(&from->layer, sim), mote_vec3_negate(eye->forward),
                            from->instances};
        updated->instance_count = job.points.sprites.count;
        mote_parallel_for(set->context, DIVIDE_UP(updated->instance_count, CHUNK), fill_instances,
                          &job);
    }
}
