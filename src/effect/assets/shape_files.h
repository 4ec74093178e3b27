// Reads the files that colliders and `conform` take their shapes from, into one table that all the
// effect's systems share. A file that is used in the same way again is read only once.
#pragma once

#include "effect/assets/assets.h"

// The table's number, or -1. It has no words until mote_gather_shapes.
int mote_shape_table(compiler *c);

// Call once all operators are bound.
bool mote_gather_shapes(compiler *c);

// Each fills in the shape.
bool mote_load_mesh_shape(compiler *c, const file_reference *file, shape_data *shape);
bool mote_load_height_map(compiler *c, const node *file, shape_data *shape);

// From a .vf or .fga file. `bounds` may be NULL.
bool mote_load_distance_grid(compiler *c, const file_reference *file, const node *bounds,
                             shape_data *shape);

typedef enum baked_use {
    BAKED_TO_ATTRACT,
    BAKED_AS_SOLID,
    BAKED_AS_CONTAINER
} baked_use;

// From a mesh. If the grid loses part of a solid or a container, the shape gets the mesh's tree
// too.
bool mote_bake_distance_grid(compiler *c, const file_reference *file, int resolution, baked_use use,
                             shape_data *shape);

// Returns the greatest, and sets a field's FIELD_STEEPEST.
float mote_measure_heights(const float *heights, const int size[2], float steepest[2]);
