// All that is opaque, as vertices and instances: meshes, cloth, ropes and colliders.
#pragma once

#include "render/settings.h"

// Where a solid comes from: a layer's meshes, its links, or else a collider.
typedef struct solid_source {
    layer part;
    const link_style *linked;
    int collider;
    int capacity;
    mote_instance *instances;
    mote_vertex *vertices; // of links
} solid_source;

typedef struct solids {
    const mote_context *context;
    LIST(solid_source) sources;
    LIST(mote_solid) all;

    // For each linked point of the solid in hand.
    mote_vec3 *positions;
    mote_vec3 *normals;
} solids;

// Lists them in `frame`. NULL if the allocator refuses.
solids *mote_solids_create(arena *memory, const mote_sim *sim, const render_settings *plan,
                           mote_geometry *frame);
void mote_solids_destroy(solids *drawn);

// The most instances that one of them can have.
static inline int solid_capacity(const solids *drawn, int solid) {
    return drawn->sources.items[solid].capacity;
}

// NULL unless it is a layer's meshes.
static inline const layer *solid_meshes(const solids *drawn, int solid) {
    const layer *part = &drawn->sources.items[solid].part;
    return part->look ? part : NULL;
}

// `target` is the camera's.
MOTE_PRIVATE_API void mote_update_solid(solids *drawn, int solid, const mote_sim *sim,
                                        const view *eye, mote_vec3 target);
