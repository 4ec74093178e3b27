// The set of colliders that a host adds to, moves and removes from.
#include "sim/colliders/set.h"

#include "base/checksum.h"
#include "base/error.h"
#include "base/simd/float_mode.h"
#include "collide/bvh.h"
#include "math/components.h"

_Static_assert(MOTE_COLLIDER_PLANE == SHAPE_PLANE && MOTE_COLLIDER_SPHERE == SHAPE_SPHERE &&
                   MOTE_COLLIDER_CAPSULE == SHAPE_CAPSULE && MOTE_COLLIDER_BOX == SHAPE_BOX &&
                   MOTE_COLLIDER_MESH == SHAPE_MESH,
               "a host's shape is its kind");

static const mote_colliders_desc default_set = {sizeof(mote_colliders_desc), 256, 10000};

static const mote_collider_desc default_collider = {.size = sizeof(mote_collider_desc),
                                                    .shape = MOTE_COLLIDER_BOX,
                                                    .rotation = {0, 0, 0, 1},
                                                    .box_size = {1, 1, 1},
                                                    .radius = 0.5f,
                                                    .height = 1,
                                                    .scale = 1,
                                                    .layers = 1};

void mote_colliders_desc_init(mote_colliders_desc *desc, size_t size) {
    write_desc(desc, size, &default_set);
}

void mote_collider_desc_init(mote_collider_desc *desc, size_t size) {
    write_desc(desc, size, &default_collider);
}

static bool check_limits(const mote_context *context, const mote_colliders_desc *desc,
                         mote_error *error) {
    if (!context)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the context is NULL");
    if (desc->max_colliders < 1 || desc->max_colliders > MAX_COLLIDERS)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "max_colliders must be from 1 to %d",
                    MAX_COLLIDERS);
    if (desc->max_triangles < 0 || desc->max_triangles > MAX_BVH_TRIANGLES)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "max_triangles must be from 0 to %d",
                    MAX_BVH_TRIANGLES);
    return true;
}

mote_colliders *mote_colliders_create(mote_context *context, const mote_colliders_desc *desc,
                                      mote_error *error) {
    mote_colliders_desc wanted = default_set;
    if (!mote_read_desc(&wanted, desc, error) || !check_limits(context, &wanted, error))
        return NULL;

    arena memory = {.context = context};
    mote_colliders *set = NEW(&memory, mote_colliders);
    host_collider *slots = NEW_ARRAY(&memory, host_collider, wanted.max_colliders);
    host_mesh *meshes = NEW_ARRAY(&memory, host_mesh, wanted.max_colliders);
    int words =
        max_tree_words(wanted.max_triangles, MIN(wanted.max_colliders, wanted.max_triangles));
    uint32_t *shapes =
        set && slots && meshes ? mote_allocate(context, (size_t)words + 1, sizeof *shapes) : NULL;
    if (!shapes) {
        mote_arena_release(&memory);
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    *set = (mote_colliders){.memory = memory,
                            .desc = wanted,
                            .slots = slots,
                            .meshes = meshes,
                            .shapes = shapes,
                            .shape_words = words};
    return set;
}

void mote_colliders_destroy(mote_colliders *set) {
    if (!set)
        return;

    mote_release(set->memory.context, set->shapes);
    mote_arena_release(&set->memory);
}

// Meshes

const host_mesh *mote_find_host_mesh(const mote_colliders *set, int32_t id) {
    int low = 0;
    for (int high = set->mesh_count; low < high;) {
        int middle = (low + high) / 2;
        if (set->meshes[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < set->mesh_count && set->meshes[low].id == id ? &set->meshes[low] : NULL;
}

static bool check_mesh(const mote_colliders *set, const mote_vec3 *positions, int position_count,
                       const uint32_t *indices, int triangle_count, mote_error *error) {
    if (!set || !positions || !indices || position_count < 1 || triangle_count < 1)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a mesh needs a set, positions and triangles");
    if (triangle_count > set->desc.max_triangles - set->triangle_count)
        return FAIL(error, MOTE_ERROR_LIMIT,
                    "the set has %d triangles, and %d more would pass its max_triangles of %d",
                    set->triangle_count, triangle_count, set->desc.max_triangles);
    if (set->mesh_count == set->desc.max_colliders || set->last_mesh_id == INT32_MAX)
        return FAIL(error, MOTE_ERROR_LIMIT,
                    "the set has no room for another mesh; raise its max_colliders");

    for (int i = 0; i < 3 * triangle_count; i++) {
        if (indices[i] >= (uint32_t)position_count)
            return FAIL(error, MOTE_ERROR_ARGUMENT, "triangle %d uses position %lu, of only %d",
                        i / 3, (unsigned long)indices[i], position_count);
        if (!is_finite_vector(positions[indices[i]]))
            return FAIL(error, MOTE_ERROR_ARGUMENT, "position %lu is not finite",
                        (unsigned long)indices[i]);
    }
    return true;
}

static bool build_tree(arena *scratch, const mote_vec3 *positions, mesh parts, bvh *tree) {
    mesh_geometry geometry = {.parts = parts};
    for (int axis = 0; axis < 3; axis++) {
        geometry.position[axis] = NEW_ARRAY(scratch, float, parts.point_count);
        if (!geometry.position[axis])
            return false;
        for (int i = 0; i < parts.point_count; i++)
            geometry.position[axis][i] = component_of(positions[i], axis);
    }

    int count = 0;
    const tree_triangle *triangles = mote_list_triangles(scratch, &geometry, &count);
    if (triangles && count == 0)
        return FAIL(scratch->error, MOTE_ERROR_ARGUMENT, "the mesh has no triangle with an area");
    return triangles && mote_build_bvh(scratch, scratch, triangles, count, tree);
}

int32_t mote_colliders_add_mesh(mote_colliders *set, const mote_vec3 *positions, int position_count,
                                const uint32_t *indices, int triangle_count, mote_error *error) {
    if (!check_mesh(set, positions, position_count, indices, triangle_count, error))
        return 0;

    arena scratch = {.context = set->memory.context, .error = error};
    mesh parts = {
        .point_count = position_count, .triangle_count = triangle_count, .triangles = indices};
    bvh tree;
    float_mode host_mode = float_mode_enter();
    bool is_built = build_tree(&scratch, positions, parts, &tree);
    float_mode_leave(host_mode);

    if (is_built) {
        size_t size = (size_t)tree.word_count * sizeof *tree.words;
        int offset = used_shape_words(set);
        memcpy(set->shapes + offset, tree.words, size);
        set->meshes[set->mesh_count++] =
            (host_mesh){++set->last_mesh_id, offset, tree.word_count, triangle_count,
                        mote_checksum(1, tree.words, size)};
        set->triangle_count += triangle_count;
        set->shapes_version++;
    }
    mote_arena_release(&scratch);
    return is_built ? set->last_mesh_id : 0;
}

bool mote_colliders_remove_mesh(mote_colliders *set, int32_t id, mote_error *error) {
    const host_mesh *found = set ? mote_find_host_mesh(set, id) : NULL;
    if (!found)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the set is NULL, or has no mesh %ld", (long)id);
    for (int i = 0; i < set->slots_used; i++)
        if (set->slots[i].id && set->slots[i].mesh == id)
            return FAIL(error, MOTE_ERROR_ARGUMENT, "collider %ld still uses mesh %ld",
                        (long)set->slots[i].id, (long)id);

    host_mesh removed = *found;
    int end = removed.offset + removed.word_count;
    memmove(set->shapes + removed.offset, set->shapes + end,
            (size_t)(used_shape_words(set) - end) * sizeof *set->shapes);
    set->mesh_count--;
    for (int i = (int)(found - set->meshes); i < set->mesh_count; i++) {
        set->meshes[i] = set->meshes[i + 1];
        set->meshes[i].offset -= removed.word_count;
    }

    set->triangle_count -= removed.triangle_count;
    set->shapes_version++;
    set->version++;
    return true;
}

// Colliders

static bool read_pose(const mote_colliders *set, mote_vec3 position, mote_quat rotation,
                      world_pose *pose, mote_error *error) {
    float_mode host_mode = float_mode_enter();
    bool is_valid = is_finite_vector(position) && isnormal(mote_quat_dot(rotation, rotation));
    if (is_valid)
        *pose = (world_pose){
            {set->origin[0] + position.x, set->origin[1] + position.y, set->origin[2] + position.z},
            mote_quat_normalize(rotation)};
    float_mode_leave(host_mode);
    return is_valid ||
           FAIL(error, MOTE_ERROR_ARGUMENT,
                "a collider needs a finite position, and a rotation that is finite and not 0");
}

static bool is_length(float value) {
    return value > 0 && isfinite(value);
}

static bool read_shape(const mote_colliders *set, const mote_collider_desc *desc,
                       host_collider *added, mote_error *error) {
    mote_vec3 sides = desc->box_size;
    if (desc->container &&
        (desc->shape == MOTE_COLLIDER_PLANE || desc->shape == MOTE_COLLIDER_MESH))
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "only a sphere, a capsule or a box can be a container");

    switch (desc->shape) {
    case MOTE_COLLIDER_PLANE:
        return true;
    case MOTE_COLLIDER_SPHERE:
    case MOTE_COLLIDER_CAPSULE:
        added->size = mote_vec3_make(desc->radius,
                                     desc->shape == MOTE_COLLIDER_CAPSULE ? desc->height : 0, 0);
        return (is_length(desc->radius) && (added->size.y == 0 || is_length(added->size.y))) ||
               FAIL(error, MOTE_ERROR_ARGUMENT,
                    "a radius must be finite and above 0, and a height finite and not below 0");
    case MOTE_COLLIDER_BOX:
        added->size = sides;
        return (is_length(sides.x) && is_length(sides.y) && is_length(sides.z)) ||
               FAIL(error, MOTE_ERROR_ARGUMENT, "a box's size must be finite and above 0");
    case MOTE_COLLIDER_MESH:
        added->size.x = desc->scale;
        added->mesh = desc->mesh;
        if (!mote_find_host_mesh(set, desc->mesh))
            return FAIL(error, MOTE_ERROR_ARGUMENT, "the set has no mesh %ld", (long)desc->mesh);
        return is_length(desc->scale) ||
               FAIL(error, MOTE_ERROR_ARGUMENT, "a mesh's scale must be finite and above 0");
    default:
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%d is no collider's shape", (int)desc->shape);
    }
}

int32_t mote_colliders_add(mote_colliders *set, const mote_collider_desc *desc, mote_error *error) {
    mote_collider_desc wanted = default_collider;
    if (!set)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the set is NULL");
    if (!mote_read_desc(&wanted, desc, error))
        return 0;

    host_collider added = {
        .shape = (int)wanted.shape, .contains = wanted.container, .layers = wanted.layers};
    if (!read_shape(set, &wanted, &added, error) ||
        !read_pose(set, wanted.position, wanted.rotation, &added.pose, error))
        return 0;

    int slot = 0;
    while (slot < set->slots_used && set->slots[slot].id)
        slot++;
    if (slot == set->desc.max_colliders)
        return FAIL(error, MOTE_ERROR_LIMIT, "the set is full, with its max_colliders of %d", slot);

    added.generation = set->slots[slot].generation % MAX_GENERATION + 1;
    added.id = collider_id(added.generation, slot);
    added.teleports = set->slots[slot].teleports + 1;
    set->slots[slot] = added;
    set->slots_used = MAX(set->slots_used, slot + 1);
    set->version++;
    return added.id;
}

static host_collider *find(const mote_colliders *set, int32_t id, mote_error *error) {
    int slot = (id & ((1 << ID_INDEX_BITS) - 1)) - 1;
    if (set && slot >= 0 && slot < set->slots_used && set->slots[slot].id == id)
        return &set->slots[slot];

    (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the set is NULL, or has no collider %ld", (long)id);
    return NULL;
}

bool mote_colliders_remove(mote_colliders *set, int32_t id, mote_error *error) {
    host_collider *found = find(set, id, error);
    if (!found)
        return false;

    *found = (host_collider){.generation = found->generation, .teleports = found->teleports};
    set->version++;
    return true;
}

bool mote_colliders_move(mote_colliders *set, int32_t id, mote_vec3 position, mote_quat rotation,
                         mote_error *error) {
    host_collider *found = find(set, id, error);
    world_pose pose;
    if (!found || !read_pose(set, position, rotation, &pose, error))
        return false;

    set->version += !same_world_pose(&pose, &found->pose);
    found->pose = pose;
    return true;
}

bool mote_colliders_teleport(mote_colliders *set, int32_t id, mote_vec3 position,
                             mote_quat rotation, mote_error *error) {
    if (!mote_colliders_move(set, id, position, rotation, error))
        return false;

    find(set, id, NULL)->teleports++;
    set->version++;
    return true;
}

bool mote_colliders_pose(const mote_colliders *set, int32_t id, mote_vec3 *position,
                         mote_quat *rotation, mote_error *error) {
    const host_collider *found = find(set, id, error);
    if (!found)
        return false;
    if (!position || !rotation)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the position or the rotation is NULL");

    *position = position_from(set->origin, &found->pose);
    *rotation = found->pose.rotation;
    return true;
}

bool mote_colliders_shift_origin(mote_colliders *set, mote_vec3 origin, mote_error *error) {
    if (!set || !is_finite_vector(origin))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the set is NULL, or the origin is not finite");

    float_mode host_mode = float_mode_enter();
    for (int axis = 0; axis < 3; axis++)
        set->origin[axis] += component_of(origin, axis);
    float_mode_leave(host_mode);
    return true;
}
