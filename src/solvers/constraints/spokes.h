// The triangles around each point of a cloth, for parts/cloth_boundary.glsl to collide.
//
// A point's *spokes* lead to its neighbours, in order around it, so that each two in a row span one
// of its triangles. Those that it lacks are 0.
#pragma once

#include "solvers/constraints/constraints.h"

// For eight triangles. A point that has more leaves the rest to their other corners.
#define MAX_SPOKES 9

// In sizes, and as in parts/cloth_boundary.glsl. See parts/edge_contact.glsl.
#define CORE_DEPTH 0.04f
#define WIDEST_GAP 0.3f

// Gives the far end of each of each point's spokes, or NO_POINT. Returns NULL if memory runs out.
MOTE_PRIVATE_API uint32_t *mote_list_spokes(arena *memory, const mesh *topology);

// Each has a row for each row of the solve.
typedef struct spoke_columns {
    float *fan_size; // 0 for a row with no triangles, whose spokes are left as they are
    float *spokes_a[9], *spokes_b[9], *spokes_c[9];
    float *edge_push[3], *edge_normal[3]; // see parts/edge_contact.glsl

    // The sum of a bit for each spoke that isInDoubt. Only for those: the travel of its far end.
    float *doubtful_spokes;
    float *travels_a[9], *travels_b[9], *travels_c[9];

    const float *collider_offset[3];
    const float *collider_shift[3];
} spoke_columns;

// After a solve of `count` rows.
void mote_write_spokes(const mote_constraints *solver, const uint32_t *ends, int count,
                       const spoke_columns *columns);
