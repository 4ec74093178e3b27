// The mesh pass: draws a frame's solids and ground into the framebuffer, lit and depth tested.
#pragma once

#include "render/lighting/surface_passes.h"
#include "render/software/framebuffer.h"
#include "render/sprite_set.h"

typedef struct mesh_pass mesh_pass;

// NULL after reporting to the arena's error.
mesh_pass *mote_mesh_pass_create(arena *memory, const mote_drawing *drawing);
void mote_mesh_pass_destroy(mesh_pass *meshes);

// Makes room for all that the drawing has room for.
bool mote_mesh_pass_reserve(mesh_pass *meshes);

// Gives a framebuffer its `surfaces`, and its context the scratch. False if memory runs out.
bool mote_mesh_pass_fit(const mesh_pass *meshes, hdr_framebuffer *framebuffer);

// The framebuffer must be clear, and have its `coverage` and `depths` planes.
void mote_mesh_pass_draw(mesh_pass *meshes, hdr_framebuffer *framebuffer);

// After mote_mesh_pass_draw: gives dots an alpha of 0 where solids hide their centres. The new
// alpha column is valid until the next call.
void mote_occlude_dots(mesh_pass *meshes, const hdr_framebuffer *framebuffer, sprite_set *dots);
