// The Runge-Kutta integrator. The other integrators are inline in the public header.
#include "mote/math/integrate.h"

// Each stage probes ahead along the slopes of the stage before.
mote_motion mote_step_rk4(mote_motion motion, mote_acceleration *accelerate, void *user, float dt) {
    static const struct {
        float ahead; // in steps
        float weight;
    } stages[] = {{0.5f, 2}, {0.5f, 2}, {1, 1}};
    if (!accelerate)
        return motion;

    mote_vec3 velocity = motion.velocity;
    mote_vec3 acceleration = accelerate(user, motion, 0);
    mote_vec3 velocities = velocity;
    mote_vec3 accelerations = acceleration;

    for (int i = 0; i < 3; i++) {
        float seconds = stages[i].ahead * dt;
        mote_motion probe = {mote_vec3_add_scaled(motion.position, velocity, seconds),
                             mote_vec3_add_scaled(motion.velocity, acceleration, seconds)};
        velocity = probe.velocity;
        acceleration = accelerate(user, probe, seconds);

        velocities = mote_vec3_add_scaled(velocities, velocity, stages[i].weight);
        accelerations = mote_vec3_add_scaled(accelerations, acceleration, stages[i].weight);
    }

    return (mote_motion){mote_vec3_add_scaled(motion.position, velocities, dt / 6),
                         mote_vec3_add_scaled(motion.velocity, accelerations, dt / 6)};
}
