// Two shaders that move a million points, in mote and in each peer that can run a kernel.
#include "columns.h"
#include "mesa.h"
#include "races.h"
#include "remote.h"
#include "support/race.h"

#include <stdlib.h>

#define POINTS_FILE MOTE_PEERS "/points.bin"

// Before a race, all take this many steps from the same start, and must then agree.
#define CHECKED_STEPS 4

static const char orbit_shader[] =
    MESA_HEADING "layout(std430, binding = 0) buffer B { float words[]; };\n"
                 "void main() {\n"
                 "    uint x = gl_GlobalInvocationID.x, s = uint(words.length()) / 6u;\n"
                 "    vec3 at = vec3(words[x], words[x + s], words[x + 2u * s]);\n"
                 "    vec3 v = vec3(words[x + 3u * s], words[x + 4u * s], words[x + 5u * s]);\n"
                 "    v = (v + (vec3(0.0, -9.81, 0.0) - normalize(at) * 4.0) / 60.0) * 0.99;\n"
                 "    at += v / 60.0;\n"
                 "    words[x] = at.x, words[x + s] = at.y, words[x + 2u * s] = at.z;\n"
                 "    words[x + 3u * s] = v.x, words[x + 4u * s] = v.y, words[x + 5u * s] = v.z;\n"
                 "}\n";

// All that run one shader.
typedef struct field {
    const char *kernel;
    engine start; // never steps
    engine interpreter;
    engine native;
    remote numba;
    remote warp;
} field;

static void warm_up(void (*step)(void *state), void *state) {
    for (int i = 0; i < CHECKED_STEPS; i++)
        step(state);
}

static void open_python(const field *all, remote *peer, const char *script) {
    columns copy = columns_copy(&all->start, NULL);
    columns_save(&copy, POINTS_FILE);
    remote_open(peer, (const char *[]){MOTE_PEERS "/bin/python", "-B", script, all->kernel,
                                       POINTS_FILE, NULL});
    warm_up(remote_step, peer);

    remote_ask(peer, "save");
    columns_load(&copy, POINTS_FILE);
    columns_check(&copy, &all->interpreter, script);
    remove(POINTS_FILE);
    free(copy.words);
}

static columns open_ispc(const field *all, const ispc_program *program) {
    columns copy = columns_copy(&all->start, program);
    warm_up(columns_step, &copy);
    columns_check(&copy, &all->interpreter, "ISPC");
    return copy;
}

static void step_llvmpipe(void *copy) {
    mesa_run(((columns *)copy)->count);
}

static columns open_llvmpipe(const field *all) {
    const char *problem = mesa_open(1);
    problem = problem ? problem : mesa_use(orbit_shader);
    race_demand(!problem, problem);

    columns copy = columns_copy(&all->start, NULL);
    size_t bytes = 6 * copy.stride * sizeof(float);
    mesa_buffer(0, copy.words, bytes);
    warm_up(step_llvmpipe, &copy);
    mesa_read(0, copy.words, bytes);
    columns_check(&copy, &all->interpreter, "llvmpipe");
    return copy;
}

static void open_field(field *all, const char *kernel, const char *path) {
    all->kernel = kernel;
    engine_open(&all->start, (engine_options){.path = path});
    engine_open(&all->interpreter, (engine_options){.path = path});
    engine_open(&all->native, (engine_options){.path = path, .is_native = true});
    warm_up(engine_step, &all->interpreter);
    warm_up(engine_step, &all->native);
    race_demand(mote_sim_hash(all->native.sim) == mote_sim_hash(all->interpreter.sim),
                "native code and the interpreter disagree");

    open_python(all, &all->numba, HERE "with_numba.py");
    open_python(all, &all->warp, HERE "with_warp.py");
}

static void close_field(field *all) {
    remote_close(&all->numba);
    remote_close(&all->warp);
    engine_close(&all->start);
    engine_close(&all->interpreter);
    engine_close(&all->native);
}

// Both races list their contenders in this order.
enum {
    NATIVE,
    INTERPRETER,
    ISPC,
    NUMBA,
    WARP,
    OTHERS
};

#define CONTENDERS(all, ispc)                                                          \
    {"mote, native", engine_step, &(all).native, 0},                                   \
        {"mote, interpreter", engine_step, &(all).interpreter, 0},                     \
        {"ISPC", columns_step, &(ispc), 0}, {"numba", remote_step, &(all).numba, 0}, { \
        "Warp", remote_step, &(all).warp, 0                                            \
    }

static double ratio(const contender *runners, int over, int under) {
    return runners[over].seconds / runners[under].seconds;
}

bool race_orbit(void) {
    enum {
        LLVMPIPE = OTHERS,
        LIMIT,
        COUNT
    };
    field all;
    open_field(&all, "orbit", ORBIT);
    columns ispc = open_ispc(&all, &ispc_orbit);
    columns llvmpipe = open_llvmpipe(&all);
    columns limit = columns_copy(&all.start, &ispc_touch);

    contender runners[COUNT] = {CONTENDERS(all, ispc),
                                {"llvmpipe", step_llvmpipe, &llvmpipe, 0},
                                {"reading and writing alone", columns_step, &limit, 0}};
    race("Orbit shader, 1M points", runners, COUNT, 40);
    engine_race_with_avx512(runners[NATIVE].name,
                            (engine_options){.path = ORBIT, .is_native = true});
    race_with_avx512((contender){runners[ISPC].name, columns_step_with_avx512, &ispc, 0});
    bool met = race_at_most("native's time over ISPC's", ratio(runners, NATIVE, ISPC), 1.15);
    met &= race_at_most("native's time over numba's", ratio(runners, NATIVE, NUMBA), 1.15);
    met &=
        race_at_least("the interpreter's speed over Warp's", ratio(runners, WARP, INTERPRETER), 5);
    met &= race_at_least("the interpreter's speed over llvmpipe's",
                         ratio(runners, LLVMPIPE, INTERPRETER), 15);

    free(ispc.words);
    free(llvmpipe.words);
    free(limit.words);
    close_field(&all);
    return met;
}

// The swarm takes the same kind of step with a true curl, so it is timed against the same ISPC.
bool race_curl(void) {
    enum {
        PLAIN_ISPC = OTHERS,
        SWARM_NATIVE,
        SWARM_THREADED,
        SWARM_INTERPRETER,
        COUNT
    };
    field all;
    open_field(&all, "curl", CURL);
    columns ispc = open_ispc(&all, &ispc_curl);
    columns plain = open_ispc(&all, &ispc_curl_without_fma);
    engine swarms[3];
    engine_open(&swarms[0], (engine_options){.path = SWARM, .is_native = true});
    engine_open(&swarms[1], (engine_options){.path = SWARM, .is_native = true, .threads = 2});
    engine_open(&swarms[2], (engine_options){.path = SWARM});

    contender runners[COUNT] = {CONTENDERS(all, ispc),
                                {"ISPC without FMA", columns_step, &plain, 0},
                                {"mote's swarm, native", engine_step, &swarms[0], 0},
                                {"mote's swarm, native, 2 threads", engine_step, &swarms[1], 0},
                                {"mote's swarm, interpreter", engine_step, &swarms[2], 0}};
    race("Curl shader, 1M points", runners, COUNT, 8);
    engine_race_with_avx512(runners[NATIVE].name,
                            (engine_options){.path = CURL, .is_native = true});
    engine_race_with_avx512(runners[SWARM_NATIVE].name,
                            (engine_options){.path = SWARM, .is_native = true});
    race_with_avx512((contender){runners[PLAIN_ISPC].name, columns_step_with_avx512, &plain, 0});
    bool met = race_at_most("native's time over ISPC's without FMA",
                            ratio(runners, NATIVE, PLAIN_ISPC), 1);
    race_figure("native's time over ISPC's with FMA", ratio(runners, NATIVE, ISPC), "x");
    met &=
        race_at_least("the interpreter's speed over Warp's", ratio(runners, WARP, INTERPRETER), 7);
    met &= race_at_least("the native swarm's speed over ISPC's", ratio(runners, ISPC, SWARM_NATIVE),
                         3.2);
    met &= race_at_least("the native swarm's speed on 2 threads over 1",
                         ratio(runners, SWARM_NATIVE, SWARM_THREADED), 1.8);

    for (int i = 0; i < 3; i++)
        engine_close(&swarms[i]);
    free(ispc.words);
    free(plain.words);
    close_field(&all);
    return met;
}
