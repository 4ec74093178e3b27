// What an effect keeps of its colliders. A system's step walks them with one routine,
// ops/parts/collide.glsl. Most are data: records in a list that the sim fills before each substep.
#pragma once

#include "collide/layout.h"
#include "effect/program.h"

// What a collider's parameters come to in one substep, as offsets in an array of floats. A plane's
// rotation is its normal, and its size is as in collide/parts/surfaces.glsl.
enum {
    COLLIDER_POSITION = 0,
    COLLIDER_ROTATION = 3,
    COLLIDER_SIZE = 6,
    COLLIDER_POSE_SIZE = 9,
    COLLIDER_EARLIER_POSITION = COLLIDER_POSE_SIZE + COLLIDER_POSITION, // at the substep's start
    COLLIDER_EARLIER_ROTATION = COLLIDER_POSE_SIZE + COLLIDER_ROTATION,
    COLLIDER_EARLIER_SIZE = COLLIDER_POSE_SIZE + COLLIDER_SIZE,
    COLLIDER_POINT_RADIUS = 2 * COLLIDER_POSE_SIZE,
    COLLIDER_BOUNCE,
    COLLIDER_FRICTION,
    COLLIDER_MAX_SPEED,
    COLLIDER_VALUES
};

// As the parameter `response` lists them.
enum {
    RESPONSE_BOUNCE,
    RESPONSE_STICK
};

// A collider's or `conform`'s shape.
typedef struct shape_data {
    int kind;
    int field; // offsets into the effect's table of shapes, or NO_DATA
    int tree;
    float side;               // as a MeshSweep's
    float drawn_bounds[2][3]; // of a distance field
} shape_data;

typedef struct collider {
    const char *name;
    int system;
    int number; // among its system's, from 1
    shape_data shape;
    bool contains;
    bool is_in_other_space; // than its system's, so its record is transformed
    bool has_speed_limit;   // the scene gives its `max_speed`

    // Its bit among its list's layers; 0 if it is compiled into the pass.
    uint32_t layer;
    int swept_input; // if so: where the sim says that it moves, however fast; its spin follows

    // The input of each value that is a constant, or else NO_INPUT. If any other value is given,
    // `sampler` stores all of them, each to its column.
    int inputs[COLLIDER_VALUES];
    const effect_program *sampler;

    const effect_program *formula; // for the sim: stores to column 3 its value at the first three
} collider;

typedef struct system_colliders {
    int first; // among the effect's
    int count;
    int shapes;       // the number of the table of trees, grids and height maps
    int shift_flag;   // the input where the sim says that its origin has just shifted; or 0
    int slices_input; // where it says into how many slices to cut the substep; or 0
    int general_flag; // with it: where it says that one spins fast or changes size
    bool is_general;  // the scene itself may make one do so, or has the host's colliders
    bool has_list;
    bool has_world; // it collides with the host's
} system_colliders;

// An input that a collider's pose depends on, and the input that holds its value from the previous
// step. A step interpolates between the two.
typedef struct interpolated_input {
    int input;
    int earlier;
} interpolated_input;
