// What is behind mote_colliders. A sim only reads its set, unless it shifts it or restores it.
#pragma once

#include "collide/list.h"
#include "mote/colliders.h"

// Positions are measured from the origin that the set began with, so a shift rounds none of them.
typedef struct world_pose {
    double position[3];
    mote_quat rotation;
} world_pose;

typedef struct host_collider {
    int32_t id;     // 0 if the slot is free
    int generation; // of the slot's latest id
    int shape;
    bool contains;
    uint32_t layers;
    mote_vec3 size; // as a Shape's
    int32_t mesh;
    world_pose pose;
    uint32_t teleports;
} host_collider;

#define MAX_GENERATION (INT32_MAX >> ID_INDEX_BITS)

typedef struct host_mesh {
    int32_t id;
    int offset; // among the set's shapes
    int word_count;
    int triangle_count;
    uint64_t digest;
} host_mesh;

struct mote_colliders {
    arena memory; // holds all but the shapes, the set itself included
    mote_colliders_desc desc;
    uint64_t version; // rises with every change
    double origin[3];

    host_collider *slots;
    int slots_used; // ever

    host_mesh *meshes; // in the order of their ids, and of their trees
    int mesh_count;
    int32_t last_mesh_id;
    int triangle_count;
    uint32_t *shapes;
    int shape_words;
    uint64_t shapes_version;
};

// NULL if there is none.
const host_mesh *mote_find_host_mesh(const mote_colliders *set, int32_t id);

static inline int32_t collider_id(int generation, int slot) {
    return generation << ID_INDEX_BITS | (slot + 1);
}

static inline bool same_world_pose(const world_pose *a, const world_pose *b) {
    return a->position[0] == b->position[0] && a->position[1] == b->position[1] &&
           a->position[2] == b->position[2] && a->rotation.x == b->rotation.x &&
           a->rotation.y == b->rotation.y && a->rotation.z == b->rotation.z &&
           a->rotation.w == b->rotation.w;
}

static inline mote_vec3 position_from(const double origin[3], const world_pose *pose) {
    return mote_vec3_make((float)(pose->position[0] - origin[0]),
                          (float)(pose->position[1] - origin[1]),
                          (float)(pose->position[2] - origin[2]));
}

static inline int used_shape_words(const mote_colliders *set) {
    const host_mesh *last = set->mesh_count ? &set->meshes[set->mesh_count - 1] : NULL;
    return last ? last->offset + last->word_count : 0;
}
