// Solids, as vertices and instances: meshes, cloth, ropes and colliders.
#pragma once

#include "render/geometry/skins.h"
#include "render/settings.h"

// Where a solid comes from: a layer's meshes, its links, its image's backing, or else a collider.
typedef struct solid_source {
    render_layer layer;
    const render_layer *original;   // of meshes, of which `layer` is a copy
    link_style *linked;             // its own copy
    const material_style *material; // NULL for a backing
    bool is_sphere;                 // mote's renderers draw exact ones, instead of its triangles
    mesh_skin skin;
    int collider;
    uint64_t outline_key; // of the collider, as `vertices` show it
    int capacity;
    mote_instance *instances;
    mote_vertex *vertices; // of a solid that deforms
    float *alphas;         // of links
    float opacity;         // the style's
    bool has_alpha;        // the style's or Cd's, so that some of it may be translucent
} solid_source;

// Whether it is the backing of an image of Cd, which lasts only while that is opaque.
static inline bool backs_colors(const solid_source *from) {
    return from->layer.grid && from->layer.grid->shows_colors;
}

typedef struct solids {
    const mote_context *context;
    const scene_style *style;
    LIST(solid_source) sources;
    LIST(mote_solid) all;
    bool is_lit; // any of them is
    bool has_alpha;
    bool fades; // the scene itself may make one translucent

    // Scratch, for each linked point of the solid that is being updated.
    mote_vec3 *positions;
    mote_vec3 *normals;

    arena reshaping; // one block, in which a collider's outline is made anew
} solids;

// Lists the solids in `frame`. NULL if memory runs out.
solids *mote_solids_create(arena *memory, const mote_sim *sim, const render_settings *settings,
                           mote_geometry *frame);
void mote_restyle_solids(solids *set, const mote_sim *sim);
void mote_solids_destroy(solids *set);

// Makes room for that many points of each system. No solid can be updated until this has succeeded.
bool mote_solids_reserve(solids *set, const int *capacities);

// The most instances that a solid can have.
static inline int solid_capacity(const solids *set, int solid) {
    return set->sources.items[solid].capacity;
}

// The layer whose instanced meshes this solid is; NULL for any other.
static inline const render_layer *solid_meshes(const solids *set, int solid) {
    const render_layer *layer = &set->sources.items[solid].layer;
    return layer->style ? layer : NULL;
}

// Before the solids are updated. False if memory runs out.
MOTE_PRIVATE_API bool mote_reshape_colliders(solids *set, const mote_sim *sim);

// `target` is the camera's.
MOTE_PRIVATE_API void mote_update_solid(solids *set, int solid, const mote_sim *sim,
                                        const view *eye, mote_vec3 target);
