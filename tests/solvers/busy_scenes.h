// Solvers among births and deaths.
#pragma once

#include "support/scenes.h"

// The first emitter's points die one by one, and the rope's last rows move into their places.
static const char *const fraying =
    ONE_SYSTEM "    emit:\n"
               "      - point: {count: 30, life: {between: [0.01, 0.3]}}\n"
               "      - rope: {count: 21, to: [2, 0, 0], life: \"uv.x == 0.5 ? 0.5 : 99.0\"}\n"
               "      - point: {name: later, rate: 100, life: 0.1}\n"
               "    forces: [gravity, drag: {rate: 3}]\n"
               "    update: [constraints: {pin: \"id == 30u\", bending: 0.001}]\n";

static const char *const integrators[] = {"semi_implicit", "explicit", "verlet", "rk4"};

static inline const char *busy_bodies(const char *integrator) {
    return scene_text(ONE_SYSTEM
                      "    integrator: %s\n"
                      "    emit:\n"
                      "      - sphere: {count: 700, rate: 3000, mass: {between: [0.001, 0.002]},\n"
                      "                 life: {between: [0.02, 0.2]}}\n"
                      "    forces:\n"
                      "      - drag\n"
                      "      - nbody: {constant: \"1.0 + time\"}\n"
                      "      - coulomb: {charge: \"1e-3 * (vel.x + P.y + dt)\"}\n",
                      integrator);
}
