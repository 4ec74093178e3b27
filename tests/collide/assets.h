// The asset files that the collider tests use, and scenes that load them.
#pragma once

#include "support/scenes.h"
#include "support/scratch.h"

// Makes these in a temporary folder:
//
//     slab.obj    a box 4 m wide and deep and 1 m thick, with its top at y = 0
//     wall.obj    a box 1 cm thick along x and 0.5 m along y and z, about the origin
//     cube.obj    a box of 2 m about the origin
//     ball.obj    a sphere of radius 1, in 64 by 32 facets
//     spike.obj   a tetrahedron with the origin inside, and one corner far down
//     open.obj    one triangle
//     flat.png    black
//     ridge.png   black, with a white column that is 1 cm wide when the picture is 1.01 m
//     ramp.png    two by two, with only its top right pixel white
//     ground.vf   the distance to y = 0, for bounds from -2 to 2
//
// They are cmocka's set-up and tear-down for a group.
int assets_open(void **state);
int assets_close(void **state);

// The same set-up, after which each scene's `update` starts with five colliders that are far away.
// So its own colliders are records in a list, where they would be compiled in.
int assets_open_listed(void **state);
int first_collider_number(void);

#define run_compiled_and_listed(tests)                          \
    (cmocka_run_group_tests(tests, assets_open, assets_close) + \
     cmocka_run_group_tests(tests, assets_open_listed, assets_close))

scratch *assets_folder(void);
run_setup assets_setup(void);

// One system, whose `update` list is on line 5. `more` is further lines of the scene.
const char *collision_scene(const char *emit, const char *update, const char *more);
void open_collision(running *run, const char *emit, const char *update, const char *more);

#define FALLING "    forces: [gravity]\n"
#define VERLET "    integrator: verlet\n"

// Of an attribute with x, y and z.
double length_of(const running *run, const char *attribute, int row);
