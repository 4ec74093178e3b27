// The peer: boids and a fluid in plain C, on a bounded cell list.
#pragma once

#include "mote/neighbours.h"

typedef struct cell_list cell_list;

// For points in the cube from 0 to `side`.
cell_list *cell_list_create(int count, float side, float radius);
void cell_list_destroy(cell_list *list);

// Each does what mote's solver does, except that the fluid has no walls.
void cell_list_boids(cell_list *list, const mote_boids_desc *rules, const mote_cloud *boids,
                     float *const acceleration[3]);
void cell_list_fluid(cell_list *list, const mote_fluid_desc *fluid, const mote_cloud *points,
                     float *const acceleration[3]);
