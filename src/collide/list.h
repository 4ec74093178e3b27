// A list of colliders as the table that passes search: a record for each, and a broad phase.
// collide/parts/layout.glsl has the layout.
//
// The broad phase cuts each axis into slices. A slice has two masks, with a bit for each collider:
// those that begin in or before the slice, and those that end in or after it. The colliders that a
// box overlaps are the bits that six masks have in common. So a query of any size costs the same,
// needs no stack, and finds each collider once, and the masks are rebuilt in microseconds.
#pragma once

#include "base/memory.h"
#include "collide/layout.h"
#include "mote/math/mat3.h"

#define MAX_COLLIDERS 4096 // in a list

// A collider during one substep.
typedef struct placed_collider {
    int32_t id;
    uint32_t layers;
    int shape;
    bool contains;
    mote_vec3 size;
    int field; // offsets into the table of shapes, or NO_DATA
    int tree;
    float side;

    float point_radius;
    float bounce;
    float friction;

    mote_vec3 position; // at the end
    mote_mat3 axes;
    mote_vec3 earlier_position;
    mote_vec3 earlier_size;
    mote_mat3 turning; // from the start to the end, if it turns
    mote_vec3 spin;    // the same as an axis times an angle, with any whole turns
    bool turns;
    bool jumps; // and so pushes nothing
} placed_collider;

typedef struct collider_list {
    uint32_t *words;
    int word_count;
    float widest_turn; // in radians, of a collider that sweeps and is no plane
    uint64_t version;  // rises whenever the words change
} collider_list;

// An empty list. False if memory runs out.
bool mote_create_collider_list(arena *memory, int capacity, collider_list *list);

// A NULL collider empties the record.
void mote_set_record(collider_list *list, int index, const placed_collider *given,
                     const uint32_t *shapes);

// At most how far a place on its surface goes, as it moves, turns and grows. A round shape that
// only spins about its own axis goes nowhere.
float mote_surface_travel(const placed_collider *placed, const uint32_t *shapes);

// Rebuilds the broad phase, over the first `count` records.
void mote_index_colliders(collider_list *list, int count);

// The rotation that keeps a point's coordinates, as the axes change from `earlier` to `axes`.
mote_mat3 mote_turning_between(mote_mat3 earlier, mote_mat3 axes);

// The spin that makes a turning by the shorter way.
mote_vec3 mote_spin_of(mote_mat3 turning);
