// A crowd on a map that a test draws, with the checks that many tests share.
#pragma once

#include "mote/crowd.h"
#include "support/check.h"

#define STEP (1.0f / 60)

typedef struct world {
    host recorder;
    int width, height;
    float *costs;
    mote_crowd_desc desc; // may be changed until world_start
    mote_crowd *crowd;
    const mote_crowd_view *view;
    uint64_t random;
} world;

// Open ground, on one thread.
void world_open(world *w, int width, int height);

// `#` is a wall, a digit a cost, and anything else open ground. The list ends with NULL.
void world_open_rows(world *w, const char *const *rows);

void world_paint(world *w, int column, int row, int width, int height, float cost);
void world_start(world *w);
void world_close(world *w);

float world_random(world *w, float low, float high);
bool world_is_wall(const world *w, int column, int row);

mote_goal goal_at(float x, float y, float radius);
void world_set_goal(world *w, mote_goal goal);
void world_set_goals(world *w, const mote_goal *goals, int count);

mote_agent world_add(world *w, float x, float y, int group);

// At random free positions of a rectangle.
void world_scatter(world *w, int count, mote_vec2 low, mote_vec2 high, int group);

// Each fails the test if the crowd refuses.
mote_agent world_add_desc(world *w, mote_agent_desc desc);
void world_order(world *w, const mote_agent *agents, int count, mote_order order);

mote_agent_desc agent_at(float x, float y);
mote_order order_to(float x, float y);

// Steps until `count` agents have carried out their orders, and returns the seconds that it took.
float world_await(world *w, int count, float max_seconds);

// The deepest that any two discs overlap, in metres.
float world_overlap(const world *w);

float world_mean_speed(const world *w);

mote_agent_desc world_agent(const world *w, mote_agent agent);
void world_run(world *w, float seconds);

// From a point to the nearest wall, or `reach` if that is less.
float world_wall_gap(const world *w, mote_vec2 point, float reach);

// The most agents for each square metre in any window of 4 x 4 m, at offsets of half a metre.
float world_peak_density(const world *w);

typedef struct walk_result {
    bool arrived;
    float length, seconds;
} walk_result;

// Steps until the only agent arrives, and fails the test if its disc ever enters a wall.
walk_result world_walk(world *w, float step, float max_seconds);
