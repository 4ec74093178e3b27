// Meshes made ready to be lit: built-in shapes, and the triangles of files and colliders.
#pragma once

#include "effect/style.h"
#include "mote/drawing.h"

// Each gives a solid its vertices and indices, in `memory`, and is false if that refuses.

// Shading is smooth across an edge unless the edge is a crease.
bool mote_shade_mesh(arena *memory, const placed_mesh *from, mote_solid *made);

// It is centred on the origin, and its box's longest side is 1.
bool mote_make_model(arena *memory, const point_style *look, mote_solid *made);
