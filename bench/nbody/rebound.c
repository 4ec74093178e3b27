// Drives REBOUND 5 through its C library.
#include "peer.h"

#ifdef HAS_REBOUND
#include <math.h>
#include <rebound.h>

void *rebound_open(const mote_nbody_desc *bodies) {
    struct reb_simulation *peer = reb_simulation_create();
    peer->gravity = REB_GRAVITY_TREE;
    peer->G = bodies->constant;
    peer->softening = bodies->softening;
    peer->opening_angle2 = bodies->theta * bodies->theta;

    for (int i = 0; i < bodies->count; i++)
        for (int k = 0; k < 3; k++)
            peer->root_size = fmax(peer->root_size, 2.001 * fabsf(bodies->position[k][i]));
    for (int i = 0; i < bodies->count; i++)
        reb_simulation_add(peer, (struct reb_particle){.x = bodies->position[0][i],
                                                       .y = bodies->position[1][i],
                                                       .z = bodies->position[2][i],
                                                       .m = bodies->strength[i]});
    return peer;
}

void rebound_solve(void *peer) {
    reb_simulation_update_acceleration(peer);
}

void rebound_close(void *peer, const mote_nbody_desc *bodies) {
    const struct reb_particle *solved = ((struct reb_simulation *)peer)->particles;
    for (int i = 0; i < bodies->count; i++) {
        bodies->field[0][i] = (float)solved[i].ax;
        bodies->field[1][i] = (float)solved[i].ay;
        bodies->field[2][i] = (float)solved[i].az;
    }
    reb_simulation_free(peer);
}
#else
void *rebound_open(const mote_nbody_desc *bodies) {
    (void)bodies;
    return NULL;
}

void rebound_solve(void *peer) {
    (void)peer;
}

void rebound_close(void *peer, const mote_nbody_desc *bodies) {
    (void)peer;
    (void)bodies;
}
#endif
