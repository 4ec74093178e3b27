// All that is opaque, as vertices and instances: meshes, cloth, ropes and colliders.
#pragma once

#include "render/settings.h"

typedef struct solids solids;

// Lists them in `frame`. NULL if the allocator refuses.
solids *mote_solids_create(arena *memory, const mote_sim *sim, const shot *plan,
                           mote_geometry *frame);
void mote_solids_destroy(solids *drawn);

// The most instances that one of them can have.
int mote_solid_capacity(const solids *drawn, int solid);

// NULL unless it is a layer's meshes.
const layer *mote_solid_meshes(const solids *drawn, int solid);

// `target` is the camera's.
void mote_update_solid(solids *drawn, int solid, const mote_sim *sim, const view *eye,
                       mote_vec3 target);
