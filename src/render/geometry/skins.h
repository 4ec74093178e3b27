// The textures of meshes.
#pragma once

#include "effect/style.h"
#include "mote/drawing.h"

typedef struct mesh_skin {
    mote_vec2 *uvs; // NULL if the solid has no texture
    mote_texture image;
    float density;             // texels to the unit of its vertices, which chooses a mipmap's level
    LIST(mote_texture) levels; // of its mipmap, for translucent faces; none if it can have none
} mesh_skin;

// Fills in the rest of a skin that has its `uvs`. False if memory runs out.
bool mote_make_skin(arena *memory, const point_style *style, bool has_alpha, mote_solid *solid,
                    mesh_skin *out);

// The premultiplied mean over about `footprint` texels' width.
mote_vec4 mote_sample_skin(const mesh_skin *skin, mote_vec2 uv, float footprint);
