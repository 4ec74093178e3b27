// The orbit as a plain loop over structs.
#include "peers.h"

#include <math.h>

static float length(const float v[3]) {
    return sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

void orbit_in_plain_c(void *particles) {
    for (particle *p = particles; p < (particle *)particles + POINTS; p++) {
        float pull = -4.0f / length(p->position);
        p->velocity[0] = (p->velocity[0] + p->position[0] * pull * STEP) * 0.99f;
        p->velocity[1] = (p->velocity[1] + (p->position[1] * pull - 9.81f) * STEP) * 0.99f;
        p->velocity[2] = (p->velocity[2] + p->position[2] * pull * STEP) * 0.99f;
        p->position[0] += p->velocity[0] * STEP;
        p->position[1] += p->velocity[1] * STEP;
        p->position[2] += p->velocity[2] * STEP;
    }
}
