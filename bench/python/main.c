// Races the Python package against C. Each takes a step, and then gets the three columns of P.
#include "peers/remote.h"
#include "support/engine.h"
#include "support/race.h"

#include <stdlib.h>

#define ROUNDS 20

static void frame(void *state) {
    engine *opened = state;
    engine_step(opened);
    race_demand(mote_sim_column(opened->sim, NULL, "P.x") &&
                    mote_sim_column(opened->sim, NULL, "P.y") &&
                    mote_sim_column(opened->sim, NULL, "P.z"),
                "the scene has no positions");
}

static bool race_scene(const char *title, const char *path) {
    engine c;
    remote python;
    // Python takes the widest vectors that the CPU has.
    mote_simd simd = mote_simd_available(MOTE_SIMD_AVX512) ? MOTE_SIMD_AVX512 : MOTE_SIMD_BEST;
    engine_open(&c, (engine_options){.path = path, .simd = simd});
    const char *script = PROJECT_ROOT "/bench/python/frames.py";
    remote_open(&python, (const char *[]){PYTHON, "-B", script, path, NULL});

    frame(&c);
    remote_ask(&python, "step");
    race_demand(mote_sim_points(c.sim, NULL)->count == 1000000, "there are not a million points");
    race_demand(remote_ask(&python, "hash") == (uint32_t)mote_sim_hash(c.sim),
                "Python's results are not C's");

    contender runners[] = {{"C", frame, &c, 0}, {"Python", remote_step, &python, 0}};
    race(title, runners, 2, ROUNDS);
    remote_close(&python);
    engine_close(&c);
    return race_at_most("Python / C", runners[1].seconds / runners[0].seconds, 1.05);
}

int main(void) {
    setenv("PYTHONPATH", PACKAGE_FOLDER, 1);
    bool met = race_scene("A step of the swarm and its positions from Python, 1M",
                          PROJECT_ROOT "/examples/swarm.yaml");
    met &= race_scene("A step of the orbit shader and its positions from Python, 1M",
                      PROJECT_ROOT "/bench/particles/orbit.yaml");
    return !met;
}
