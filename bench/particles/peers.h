// The programs that mote races: what a game would write for itself.
#pragma once

#define POINTS 1000000
#define STEP (1.0f / 60) // seconds

typedef struct particle {
    float position[3];
    float velocity[3];
} particle;

typedef struct colored_particle {
    particle motion;
    float color[4];
} colored_particle;

typedef struct plain_swarm {
    colored_particle *particles;
    int steps; // taken so far
} plain_swarm;

typedef struct columns {
    float *position[3];
    float *velocity[3];
} columns;

// Each takes one step.
void orbit_in_plain_c(void *particles);
void orbit_by_hand(void *state);
void orbit_by_hand_with_fma(void *state);
void swarm_in_plain_c(void *state);
