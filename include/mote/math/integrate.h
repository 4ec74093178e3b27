// mote's integrators, for your own bodies. Each returns the state `dt` seconds later.
#ifndef MOTE_MATH_INTEGRATE_H
#define MOTE_MATH_INTEGRATE_H

#include "mote/math/vec3.h"

typedef struct mote_motion {
    mote_vec3 position;
    mote_vec3 velocity;
} mote_motion;

// The acceleration of a body in this state, `seconds` into the step.
typedef mote_vec3 mote_acceleration(void *user, mote_motion motion, float seconds);

// Explicit Euler: moves with the old velocity. Springs and orbits gain energy.
static inline mote_motion mote_step_explicit(mote_motion motion, mote_vec3 acceleration, float dt) {
    motion.position = mote_vec3_add_scaled(motion.position, motion.velocity, dt);
    motion.velocity = mote_vec3_add_scaled(motion.velocity, acceleration, dt);
    return motion;
}

// Semi-implicit Euler: moves with the new velocity. It costs the same, and energy does not drift.
static inline mote_motion mote_step_semi_implicit(mote_motion motion, mote_vec3 acceleration,
                                                  float dt) {
    motion.velocity = mote_vec3_add_scaled(motion.velocity, acceleration, dt);
    motion.position = mote_vec3_add_scaled(motion.position, motion.velocity, dt);
    return motion;
}

// Velocity Verlet: second order, with no energy drift and one call of `accelerate` a step. `*last`
// carries the acceleration between steps; set it to the initial acceleration first.
static inline mote_motion mote_step_verlet(mote_motion motion, mote_vec3 *last,
                                           mote_acceleration *accelerate, void *user, float dt) {
    motion.velocity = mote_vec3_add_scaled(motion.velocity, *last, dt / 2);
    motion.position = mote_vec3_add_scaled(motion.position, motion.velocity, dt);

    // A force that depends on the velocity sees it predicted for the end of the step.
    mote_motion predicted = {motion.position, mote_vec3_add_scaled(motion.velocity, *last, dt / 2)};
    *last = accelerate(user, predicted, dt);
    motion.velocity = mote_vec3_add_scaled(motion.velocity, *last, dt / 2);
    return motion;
}

// Classic Runge-Kutta: fourth order, with four calls of `accelerate` a step. If `accelerate` is
// NULL, returns `motion` unchanged.
MOTE_API mote_motion mote_step_rk4(mote_motion motion, mote_acceleration *accelerate, void *user,
                                   float dt);

#endif
