// slime.yaml as a programmer would first write it in C.
#pragma once

#include <stdint.h>

#define TRAIL_WIDTH 1024
#define TRAIL_HEIGHT 576

typedef struct agent {
    float x, y, heading;
} agent;

typedef struct plain_slime {
    agent *agents;
    int count;
    uint32_t random;
    float *scent;
    float *spare;
} plain_slime;

void plain_slime_step(void *state);
