// All that is opaque, as vertices and instances: meshes, cloth, ropes and colliders.
#include "render/geometry/solids.h"

#include "base/threads/parallel.h"
#include "render/geometry/models.h"
#include "render/point_set.h"
#include "sim/colliders.h"

#define CHUNK 4096 // instances

// A line with no width of its own is this wide at the camera's target, in picture heights.
#define PLAIN_WIDTH 0.003f

// Linear, for linked points with no colour at all.
static const float plain_tint[3] = {0.5f, 0.6f, 0.8f};

static const mote_instance unmoved = {.scale = 1, .rotation = {0, 0, 0, 1}, .color = {1, 1, 1}};

static bool add_solid(arena *memory, solids *drawn, solid_source from, mote_solid made) {
    if (!PUSH(memory, drawn->sources, from))
        return false;

    mote_instance *instances =
        mote_allocate(drawn->context, MAX(from.capacity, 1), sizeof *instances);
    made.instances = drawn->sources.items[drawn->sources.count - 1].instances = instances;
    return instances && PUSH(memory, drawn->all, made);
}

static bool list_wires(arena *memory, const mesh *parts, mote_solid *made) {
    arena scratch = {.context = memory->context};
    int edge_count = 0;
    const mesh_edge *edges = mote_list_edges(&scratch, parts, &edge_count);
    int count = parts->line_count + edge_count;
    uint32_t *ends = edges ? NEW_ARRAY(memory, uint32_t, 2 * (size_t)count + 1) : NULL;

    for (int i = 0; ends && i < count; i++)
        memcpy(ends + 2 * i, i < edge_count ? edges[i].ends : parts->lines + 2 * (i - edge_count),
               2 * sizeof *ends);
    mote_arena_release(&scratch);
    made->indices = ends;
    made->index_count = 2 * count;
    return ends != NULL;
}

static bool add_links(arena *memory, solids *drawn, const particle_system *system, int number,
                      const link_style *look) {
    const mesh *parts = &system->links.parts;
    mote_solid made = {.indices = look->is_surface ? parts->triangles : parts->lines,
                       .index_count =
                           look->is_surface ? 3 * parts->triangle_count : 2 * parts->line_count,
                       .vertex_count = parts->point_count,
                       .line_width = look->is_surface ? 0 : PLAIN_WIDTH,
                       .deforms = true};
    if (!look->is_surface && look->has_edges && !list_wires(memory, parts, &made))
        return false;

    solid_source from = {.part = {.system = number}, .linked = look, .capacity = 1};
    bool has_own_color = find_column(system, "Cd.r") != NO_COLUMN;
    for (int k = 0; k < 3; k++)
        from.part.tint[k] = look->has_color ? look->color[k] : has_own_color ? 1 : plain_tint[k];

    made.vertices = from.vertices = NEW_ARRAY(memory, mote_vertex, parts->point_count);
    return made.vertices && add_solid(memory, drawn, from, made);
}

static bool add_layer(arena *memory, solids *drawn, const mote_effect *effect, const layer *part) {
    const particle_system *system = &effect->systems[part->system];
    if (part->look) {
        mote_solid made = {0};
        solid_source from = {.part = *part, .capacity = system->info.capacity};
        return part->look->kind != STYLE_MESHES ||
               (mote_make_model(memory, part->look, &made) && add_solid(memory, drawn, from, made));
    }

    for (int i = 0; i < system->links.looks.count; i++)
        if (!add_links(memory, drawn, system, part->system, &system->links.looks.items[i]))
            return false;
    return true;
}

static bool add_collider(arena *memory, solids *drawn, const mote_sim *sim, int index) {
    arena scratch = {.context = memory->context};
    placed_mesh outline;
    mote_solid made = {0};
    bool shaded = mote_collider_outline(sim, index, &scratch, &outline) &&
                  mote_shade_mesh(memory, &outline, &made);
    mote_arena_release(&scratch);

    solid_source from = {.part = {.system = sim->effect->colliders.items[index]->system},
                         .collider = index,
                         .capacity = 1};
    return shaded && (made.index_count == 0 || add_solid(memory, drawn, from, made));
}

static bool add_all(arena *memory, solids *drawn, const mote_sim *sim,
                    const render_settings *plan) {
    int linked = 1;
    for (int i = 0; i < plan->layers.count; i++) {
        const layer *part = &plan->layers.items[i];
        linked = MAX(linked, sim->effect->systems[part->system].links.parts.point_count);
        if (!add_layer(memory, drawn, sim->effect, part))
            return false;
    }

    for (int i = 0; sim->effect->look.shows_colliders && i < sim->effect->colliders.count; i++) {
        bool is_shown = plan->only < 0 || plan->only == sim->effect->colliders.items[i]->system;
        if (is_shown && !add_collider(memory, drawn, sim, i))
            return false;
    }

    drawn->positions = NEW_ARRAY(memory, mote_vec3, linked);
    drawn->normals = NEW_ARRAY(memory, mote_vec3, linked);
    return drawn->positions && drawn->normals;
}

solids *mote_solids_create(arena *memory, const mote_sim *sim, const render_settings *plan,
                           mote_geometry *frame) {
    solids *drawn = NEW(memory, solids);
    if (!drawn)
        return NULL;

    drawn->context = memory->context;
    if (!add_all(memory, drawn, sim, plan)) {
        mote_solids_destroy(drawn);
        return NULL;
    }

    frame->solids = drawn->all.items;
    frame->solid_count = drawn->all.count;
    return drawn;
}

void mote_solids_destroy(solids *drawn) {
    for (int i = 0; drawn && i < drawn->sources.count; i++)
        mote_release(drawn->context, drawn->sources.items[i].instances);
}

static void update_links(solids *drawn, const solid_source *from, const mote_sim *sim) {
    const system_links *links = &sim->effect->systems[from->part.system].links;
    point_set points = mote_layer_points(&from->part, sim);
    for (int i = 0; i < links->parts.point_count; i++)
        drawn->positions[i] = mote_vec3_make(NAN, NAN, NAN);

    for (int row = 0; row < points.sprites.count; row++) {
        uint32_t point = points.id[row] - links->first_id;
        mote_vec3 at = vector_at(points.sprites.position, row);
        if (point < (uint32_t)links->parts.point_count && mote_vec3_length(at) < FARTHEST) {
            drawn->positions[point] = at;
            from->vertices[point].color = point_color(&points, row);
        }
    }

    if (from->linked->is_surface)
        mote_mesh_normals(&links->parts, drawn->positions, drawn->normals);
    for (int i = 0; i < links->parts.point_count; i++) {
        from->vertices[i].position = drawn->positions[i];
        from->vertices[i].normal = from->linked->is_surface ? drawn->normals[i] : (mote_vec3){0};
    }
    from->instances[0] = unmoved;
}

static void place_collider(const solid_source *from, const mote_sim *sim) {
    mote_instance placed = unmoved;
    placed.color = vec3_of(sim->effect->look.collider_color);
    mote_collider_pose(sim, from->collider, &placed.position, &placed.rotation);

    if (sim->effect->systems[from->part.system].is_local && sim->motion.is_posed) {
        placed.position = pose_apply(sim->motion.goal, placed.position);
        placed.rotation = mote_quat_mul(sim->motion.goal.rotation, placed.rotation);
    }
    from->instances[0] = placed;
}

typedef struct instance_job {
    point_set points;
    mote_vec3 to_camera;
    mote_instance *instances;
} instance_job;

static void place_meshes(void *argument, int chunk, int worker) {
    (void)worker;
    const instance_job *job = argument;
    const point_set *points = &job->points;
    for (int row = chunk * CHUNK; row < MIN((chunk + 1) * CHUNK, points->sprites.count); row++)
        job->instances[row] =
            (mote_instance){vector_at(points->sprites.position, row), point_size(points, row),
                            mote_point_rotation(points, row, job->to_camera),
                            point_color(points, row), point_velocity(points, row)};
}

static float line_width(const link_style *look, const view *eye, mote_vec3 target) {
    float scale = view_scale_at(eye, target);
    return look->width > 0 ? look->width : PLAIN_WIDTH / (scale > 0 ? scale : eye->zoom);
}

void mote_update_solid(solids *drawn, int solid, const mote_sim *sim, const view *eye,
                       mote_vec3 target) {
    const solid_source *from = &drawn->sources.items[solid];
    mote_solid *made = &drawn->all.items[solid];
    made->instance_count = 1;

    if (from->linked) {
        made->line_width = from->linked->is_surface ? 0 : line_width(from->linked, eye, target);
        update_links(drawn, from, sim);
    } else if (!from->part.look) {
        place_collider(from, sim);
    } else {
        instance_job job = {mote_layer_points(&from->part, sim), mote_vec3_negate(eye->forward),
                            from->instances};
        made->instance_count = job.points.sprites.count;
        mote_parallel_for(drawn->context, DIVIDE_UP(made->instance_count, CHUNK), place_meshes,
                          &job);
    }
}
