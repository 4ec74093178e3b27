// The peer: boids and a fluid in plain C, on a bounded cell list.
#pragma once

#include "mote/neighbours.h"

typedef struct cell_list cell_list;

#define FLUID_REACH 1.8f // spacings: the radius that a fluid's list must have

// For points in the box from 0 to `size`.
cell_list *cell_list_create(int count, const float size[3], float radius);
void cell_list_destroy(cell_list *list);

// Each does what mote's solver does, except that the fluid has no walls.
void cell_list_boids(cell_list *list, const mote_boids_desc *rules, const mote_cloud *boids,
                     float *const acceleration[3]);
void cell_list_fluid(cell_list *list, const mote_fluid_desc *fluid, const mote_cloud *points,
                     float *const acceleration[3]);
