// Gives a sim your game's own data from memory, in place of files that its scene names. Each call
// copies the data, and allocates only the first time. Other sims of the effect keep the files, as
// does this one after a restart. Snapshots and hashes leave the data out.
#ifndef MOTE_REPLACE_H
#define MOTE_REPLACE_H

#include "mote/camera.h"
#include "mote/image.h"
#include "mote/sim.h"

// Replaces `file`, as the scene spells it, wherever it is a sampler2D or a height map. The image
// must have the file's size, and colours or alpha only if a sampler's file has them.
MOTE_API bool mote_sim_replace_image(mote_sim *sim, const char *file, const mote_image *image,
                                     mote_error *error);

// Triangles in your own arrays, such as a skinned character's in this frame.
typedef struct mote_mesh_desc {
    size_t size;
    const void *positions; // three floats for each vertex
    const void *normals;   // likewise; or NULL for those of the flat triangles
    size_t stride;         // bytes from one vertex to the next in both; 12 by default
    int vertex_count;
    const uint32_t *indices; // three for each triangle
    int triangle_count;
} mote_mesh_desc;

MOTE_API void mote_mesh_desc_init(mote_mesh_desc *desc, size_t size);

static inline mote_mesh_desc mote_mesh_defaults(void) {
    mote_mesh_desc desc;
    mote_mesh_desc_init(&desc, sizeof desc);
    return desc;
}

// Replaces `file` wherever a `mesh` emitter spawns on its surface. The mesh may have at most as
// many triangles as the file, whose colours and bounds stay.
MOTE_API bool mote_sim_replace_mesh(mote_sim *sim, const char *file, const mote_mesh_desc *mesh,
                                    mote_error *error);

// For `collide_depth`: what `camera` sees, as MOTE_PIXEL_GRAY_FLOAT distances ahead of it in
// metres, with 0 or infinity for nothing. The image may have any size. A GPU sim needs no such call
// if you draw it with mote_gl_render_to and a depth test.
MOTE_API bool mote_sim_set_depths(mote_sim *sim, const mote_camera *camera,
                                  const mote_image *depths, mote_error *error);

#endif
