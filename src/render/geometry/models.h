// Meshes with vertex normals: built-in shapes, and the triangles of files and colliders.
#pragma once

#include "effect/style.h"
#include "mote/drawing.h"

// Each fills in a solid's vertices and indices from `memory`, and returns false if memory runs out.

// Shading is smooth across an edge unless the edge is a crease.
bool mote_make_smooth_mesh(arena *memory, arena *scratch, const mesh_geometry *from,
                           mote_solid *out);

// The model is centred on the origin, and the longest side of its bounding box is 1.
// `*uvs` is NULL unless the style has a texture.
bool mote_make_model(arena *memory, const point_style *style, mote_solid *out, mote_vec2 **uvs);
