// Self-collision, whose constants the CPU and the GPU share.
//
// Each point of a cloth keeps others about as far off as its own edges are long, so none fits
// through a triangle. Unlike tests of points against triangles, that needs no memory of which side
// a point was on, so a collider that squashes two layers together does not tangle them. A
// point that meets a much coarser or faster cloth needs more than this: see faces.h.
//
// Every few small steps, each point lists those that it may meet. In each step, it then sums their
// pushes.
#pragma once

#include "mote/math/vec3.h"
#include "solvers/constraints/point_tree.h"

#define MAX_POINT_CONTACTS 16
#define STEPS_PER_SEARCH 13 // at most

// A cloth's thickness at a point, in its size there. At 0.71 a point fits through a square.
#define THICKNESS_PER_SIZE 0.9f

// Two points keep the greater of their thicknesses apart, but at most this times the lesser width.
// A width is a thickness that a rope has too, by its links.
#define THICKNESS_RATIO 1.5f

// In thicknesses.
#define SEARCH_RADIUS 2.0f  // halfway to the next search
#define CONTACT_MARGIN 1.5f // a pair is listed if its straight paths come this near

// Thicknesses a second. An overlap pushes as if to part at the first speed, but only until it parts
// at the second. So it bears a load, and yet layers that a collider has squashed do not leap apart.
#define PARTING_SPEED 200.0f
#define GENTLE_SPEED 25.0f

// To bear a blow as well, the push grows by this times the square of the overlap, in thicknesses.
#define FIRMNESS_AT_DEPTH 50.0f

// Points that are near each other at rest keep only a share of that distance, so that the shape at
// rest is calm. Within one piece the share is small enough to let it fold.
#define FOLDED_SHARE 0.55f
#define TOUCHING_SHARE 0.97f

// Each contact corrects this share of its overlap, as a point has several that act at once.
#define RELAXATION 0.4f
#define CLOTH_FRICTION 0.2f

// No size counts as more than 2 to this power times the typical one, or a few large triangles would
// make every search long.
#define SIZE_CAP_BITS 3

// A float's bits above these are its logarithm, in quarters of an octave.
#define LOGARITHM_SHIFT 21

// Of the points that have a size. gpu/link_contacts.comp has these words in this order.
typedef struct size_summary {
    float largest;
    uint32_t count;
    uint32_t logarithm_sum;
} size_summary;

typedef struct contact {
    uint32_t other;
    float distance;  // that the two are to keep
    float clearance; // the square of their nearest approach, over that of `distance`
} contact;

typedef struct contact_list {
    int count;
    mote_vec3 push;
    contact nearest[MAX_POINT_CONTACTS]; // by clearance, and then by `other`
} contact_list;

typedef struct self_collision {
    point_tree tree;
    int touching_count;

    float thickness; // of all points, or 0
    float greatest_thickness;
    float least_width;
    float typical_size; // the geometric mean, to within 13%; 0 if no point has one
    float steps;        // that this search serves
    bool is_first;      // of its solve

    // For each point.
    uint32_t *pieces; // the same number for all that links join
    float *thicknesses;
    float *widths;
    contact_list *lists;
    uint32_t *touching; // the points whose lists are not empty
} self_collision;
