// Colliders that your program adds, moves and removes while sims run: a level, characters, doors.
//
// They are kept in a set, in world space. Give the set to one sim or to many, as mote_sim_desc's
// `colliders`. It then stops the particles of every system that has the operator `collide_world`,
// which also says how they bounce. Sims on a GPU use a set in the same way.
//
// Do not change a set while one of its sims is advancing.
#ifndef MOTE_COLLIDERS_H
#define MOTE_COLLIDERS_H

#include "mote/sim.h"

typedef struct mote_colliders_desc {
    size_t size;
    int max_colliders; // up to 4096; 256 by default. It also limits the number of meshes
    int max_triangles; // in all its meshes together; 10,000 by default
} mote_colliders_desc;

MOTE_API void mote_colliders_desc_init(mote_colliders_desc *desc, size_t size);

static inline mote_colliders_desc mote_colliders_defaults(void) {
    mote_colliders_desc desc;
    mote_colliders_desc_init(&desc, sizeof desc);
    return desc;
}

// Creates an empty set. A NULL `desc` gives the defaults. Destroy its sims before it, and it before
// its context.
MOTE_API mote_colliders *mote_colliders_create(mote_context *context,
                                               const mote_colliders_desc *desc, mote_error *error);
MOTE_API void mote_colliders_destroy(mote_colliders *set);

// Meshes

// Copies a mesh into the set, for any number of colliders to use, and builds its search tree.
// `indices` has three for each triangle. The mesh may be open, and stops particles from both sides.
// Returns its id, which is above 0; or 0 on failure.
MOTE_API int32_t mote_colliders_add_mesh(mote_colliders *set, const mote_vec3 *positions,
                                         int position_count, const uint32_t *indices,
                                         int triangle_count, mote_error *error);

// Fails while a collider uses the mesh.
MOTE_API bool mote_colliders_remove_mesh(mote_colliders *set, int32_t id, mote_error *error);

// Colliders

typedef enum mote_collider_shape {
    MOTE_COLLIDER_PLANE, // solid below its local y = 0
    MOTE_COLLIDER_SPHERE,
    MOTE_COLLIDER_CAPSULE, // along its local y axis
    MOTE_COLLIDER_BOX,
    MOTE_COLLIDER_MESH
} mote_collider_shape;

typedef struct mote_collider_desc {
    size_t size;
    mote_collider_shape shape; // a box by default
    mote_vec3 position;
    mote_quat rotation;

    mote_vec3 box_size; // a box's whole width, height and depth; 1 m each by default
    float radius;       // of a sphere or a capsule; 0.5 by default
    float height;       // between the centres of a capsule's end caps; 1 by default
    int32_t mesh;       // from mote_colliders_add_mesh
    float scale;        // of a mesh; 1 by default

    uint32_t layers; // it stops the systems whose `layers` share a bit with this; 1 by default
    bool container;  // a sphere, capsule or box keeps particles inside, rather than outside
} mote_collider_desc;

MOTE_API void mote_collider_desc_init(mote_collider_desc *desc, size_t size);

static inline mote_collider_desc mote_collider_defaults(void) {
    mote_collider_desc desc;
    mote_collider_desc_init(&desc, sizeof desc);
    return desc;
}

// Returns the collider's id, or 0 on failure. An id is 65,537 or more, and is also the value of
// `stuck` for a particle that sticks to the collider. Calls fail for the id of a removed collider.
MOTE_API int32_t mote_colliders_add(mote_colliders *set, const mote_collider_desc *desc,
                                    mote_error *error);

// Particles that are stuck to the collider come free.
MOTE_API bool mote_colliders_remove(mote_colliders *set, int32_t id, mote_error *error);

// In each sim's next step, advance or seek, the collider sweeps to this pose, and pushes the
// particles in its way however fast it goes.
MOTE_API bool mote_colliders_move(mote_colliders *set, int32_t id, mote_vec3 position,
                                  mote_quat rotation, mote_error *error);

// Moves the collider at once. It pushes nothing, and carries only the particles stuck to it.
MOTE_API bool mote_colliders_teleport(mote_colliders *set, int32_t id, mote_vec3 position,
                                      mote_quat rotation, mote_error *error);

// Gets the pose that the collider was last given.
MOTE_API bool mote_colliders_pose(const mote_colliders *set, int32_t id, mote_vec3 *position,
                                  mote_quat *rotation, mote_error *error);

// mote_sim_shift_origin shifts a sim's set too, once however many sims share it. Call this if the
// set may have no sims, before you shift those that it has.
MOTE_API bool mote_colliders_shift_origin(mote_colliders *set, mote_vec3 origin, mote_error *error);

#endif
