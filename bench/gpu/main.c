// Measures the GPU back end at sizes that fill a large GPU, beside a plain buffer copy and the same
// work in CUDA. Run it from the project's root: bench_gpu [ROW]...
//
// MOTE_BENCH_CUDA names the program built from cuda.cu. MOTE_BENCH_SHRINK divides all the sizes.
// MOTE_BENCH_WEBGPU, if set, takes WebGPU in place of OpenGL.
#include "blocks.h"
#include "mote/gl_render.h"
#include "mote/scene.h"
#include "support/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDS 3

static mote_context *context;
static mote_gl *gl;
static int shrink = 1;
static double copy_rate; // bytes a second

typedef struct scene {
    mote_effect *effect;
    mote_sim *sim;
    mote_gl_renderer *renderer; // if each step is drawn too
    int steps;                  // in a repetition
} scene;

static scene open_scene(const char *path, const char *size_key, double size, int steps) {
    char text[100];
    const char *setting = text;
    snprintf(text, sizeof text, "%s=%.9g", size_key, size);
    mote_scene_desc desc = mote_scene_defaults();
    desc.settings = &setting;
    desc.setting_count = 1;

    mote_error error;
    scene opened = {.effect = mote_effect_load(context, path, &desc, &error), .steps = steps};
    race_require(opened.effect, &error);
    opened.sim = mote_gl_sim_create(gl, opened.effect, NULL, &error);
    race_require(opened.sim, &error);
    return opened;
}

static void close_scene(scene *opened) {
    mote_gl_renderer_destroy(opened->renderer);
    mote_sim_destroy(opened->sim);
    mote_effect_destroy(opened->effect);
}

static int count_particles(const scene *opened) {
    mote_error error;
    int count = mote_gl_sim_count(opened->sim, NULL, &error);
    race_require(count >= 0, &error);
    return count;
}

static void run_steps(const scene *opened, int steps) {
    mote_error error;
    for (int i = 0; i < steps; i++)
        race_require(mote_sim_step(opened->sim, &error) &&
                         (!opened->renderer ||
                          mote_gl_render_image(opened->renderer, opened->sim, NULL, &error)),
                     &error);
    count_particles(opened);
}

// By the CPU's clock, so that the time to submit the work counts too.
static void time_steps(void *state) {
    const scene *opened = state;
    double start = race_clock();
    run_steps(opened, opened->steps);
    race_own_time((race_clock() - start) / opened->steps);
}

static double race_steps(const char *work, scene *opened, const char *name) {
    char title[100];
    snprintf(title, sizeof title, "%s, %.3gM particles", work, 1e-6 * count_particles(opened));
    contender mote = {name, time_steps, opened, 0};
    race(title, &mote, 1, ROUNDS);
    return mote.seconds;
}

// Records and returns CUDA's time for the same work, or returns 0 if there is no such program.
static double cuda_seconds(const char *name, const char *work, int count) {
    if (!getenv("MOTE_BENCH_CUDA"))
        return 0;

    char command[100];
    char answer[100] = "";
    snprintf(command, sizeof command, "\"$MOTE_BENCH_CUDA\" %s %d", work, count);
    FILE *peer = popen(command, "r"); // NOLINT(cert-env33-c): the peer is a program
    race_demand(peer && fgets(answer, sizeof answer, peer) && pclose(peer) == 0, "CUDA failed");

    double seconds = strtod(answer, NULL);
    race_figure(name, 1e3 * seconds, "ms");
    return seconds;
}

// A budget in milliseconds holds for one GPU, at the full size.
static bool within_budget(double seconds, double milliseconds) {
    char what[100];
    snprintf(what, sizeof what, "of the %g ms allowed", milliseconds);
    return shrink > 1 || !strstr(mote_gl_describe(gl)->renderer, "H100") ||
           race_at_most(what, 1e3 * seconds / milliseconds, 1);
}

static void read_particle(const scene *opened, int row, mote_vec3 *position, mote_vec3 *velocity) {
    static const char *const names[] = {"P.x", "P.y", "P.z", "vel.x", "vel.y", "vel.z"};
    float values[6];
    for (int i = 0; i < 6; i++)
        read_rows(opened->sim, names[i], row, 1, &values[i]);
    *position = mote_vec3_make(values[0], values[1], values[2]);
    *velocity = mote_vec3_make(values[3], values[4], values[5]);
}

// The last row is the one that a dispatch of too few threads would miss.
static void check_orbit(const scene *opened, int count) {
    mote_vec3 before, velocity, after, ignored;
    read_particle(opened, count - 1, &before, &velocity);
    run_steps(opened, 1);
    read_particle(opened, count - 1, &after, &ignored);

    mote_vec3 pull = mote_vec3_scale(mote_vec3_normalize(before), -4);
    pull.y -= 9.81f;
    velocity = mote_vec3_scale(mote_vec3_add(velocity, mote_vec3_scale(pull, 1 / 60.0f)), 0.99f);
    mote_vec3 expected = mote_vec3_add(before, mote_vec3_scale(velocity, 1 / 60.0f));
    race_demand(mote_vec3_distance(after, expected) < 1e-4f, "the orbit's last particle is astray");
}

static bool orbit_of(int count) {
    scene orbit = open_scene("bench/particles/orbit.yaml", "points.sphere.count", count, 10);
    double seconds = race_steps("Orbit shader", &orbit, "mote");
    check_orbit(&orbit, count);
    close_scene(&orbit);

    // Six columns are read and written.
    double copy = 48.0 * count / copy_rate;
    race_figure("a buffer copy", 1e3 * copy, "ms");
    double cuda_copy = cuda_seconds("CUDA's copy", "copy", count);
    cuda_seconds("CUDA", "orbit", count);
    return race_at_least("bandwidth over the faster copy's",
                         (cuda_copy > 0 ? fmin(copy, cuda_copy) : copy) / seconds, 0.85);
}

static bool orbit_row(void) {
    bool is_met = orbit_of(50000000 / shrink);
    return orbit_of(200000000 / shrink) && is_met;
}

static bool swarm_row(void) {
    scene swarm = open_scene("examples/swarm.yaml", "swarm.sphere.count", floor(5e7 / shrink), 4);
    run_steps(&swarm, 120);
    contender step = {"the step alone", time_steps, &swarm, 0};
    scene drawn = swarm;
    contender both[] = {{"stepped, drawn and read back", time_steps, &drawn, 0}, step};

    mote_error error;
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = 1920;
    desc.height = 1080;
    drawn.renderer = mote_gl_renderer_create(gl, drawn.sim, &desc, &error);
    race_require(drawn.renderer, &error);

    char title[100];
    snprintf(title, sizeof title, "Swarm at 1920 x 1080, %.3gM particles", 50.0 / shrink);
    race(title, both, 2, ROUNDS);
    close_scene(&drawn);
    return within_budget(both[0].seconds, 16);
}

static bool embers_row(void) {
    scene embers = open_scene("bench/peers/embers.yaml", "embers.point.rate", 5e6 / shrink, 10);
    run_steps(&embers, 160);
    double seconds = race_steps("Births, deaths, drag and turbulence", &embers, "mote");
    close_scene(&embers);
    return within_budget(seconds, 1.5);
}

static bool nbody_row(void) {
    int count = 100000 / shrink;
    scene cluster = open_scene("bench/gpu/cluster.yaml", "bodies.sphere.count", count, 2);
    double seconds = race_steps("N-body direct sum", &cluster, "mote");
    close_scene(&cluster);

    double cuda = cuda_seconds("CUDA, in tiles", "nbody", count);
    return cuda == 0 || race_at_most("time over CUDA's", seconds / cuda, 1.3);
}

static bool sort_row(void) {
    int count = 10000000 / shrink;
    char title[100];
    snprintf(title, sizeof title, "Radix sort, %.3gM keys and indices", 1e-6 * count);
    double seconds = sort_seconds(gl, (uint32_t)count);
    race_heading(title);
    race_figure("mote", 1e3 * seconds, "ms");

    double cub = cuda_seconds("CUB", "sort", count);
    return cub == 0 || race_at_most("time over CUB's", seconds / cub, 2);
}

static bool fluid_row(void) {
    scene dam = open_scene("bench/gpu/dam.yaml", "water.lattice.size.1", 1.0 / shrink, 1);
    run_steps(&dam, 20);
    double seconds = race_steps("A 3D fluid", &dam, "a step");
    seconds /= mote_effect_system(dam.effect, 0)->substeps;
    race_figure("a substep", 1e3 * seconds, "ms");
    close_scene(&dam);
    return within_budget(seconds, 1);
}

static bool crowd_row(void) {
    scene city = open_scene("bench/gpu/city.yaml", "agents.box.count", floor(1e7 / shrink), 10);
    run_steps(&city, 60);
    double seconds = race_steps("A routed crowd on 2,800 x 2,800", &city, "mote");
    close_scene(&city);
    return within_budget(seconds, 5);
}

static const struct {
    const char *name;
    bool (*run)(void); // returns whether its targets are met
} rows[] = {{"orbit", orbit_row}, {"swarm", swarm_row}, {"embers", embers_row},
            {"nbody", nbody_row}, {"sort", sort_row},   {"fluid", fluid_row},
            {"crowd", crowd_row}};

#define ROW_COUNT (int)(sizeof rows / sizeof *rows)

static int find_row(const char *name) {
    int row = 0;
    while (row < ROW_COUNT && strcmp(rows[row].name, name) != 0)
        row++;
    race_demand(row < ROW_COUNT, "the rows are orbit, swarm, embers, nbody, sort, fluid and crowd");
    return row;
}

int main(int argc, char **argv) {
    const char *divisor = getenv("MOTE_BENCH_SHRINK");
    shrink = divisor ? (int)strtol(divisor, NULL, 10) : 1;
    race_demand(shrink >= 1, "MOTE_BENCH_SHRINK must be a whole number, 1 or more");
    setvbuf(stdout, NULL, _IOLBF, 0);

    mote_error error;
    context = mote_context_create(NULL, &error);
    mote_gl_desc desc = mote_gl_defaults();
    desc.api = getenv("MOTE_BENCH_WEBGPU") ? MOTE_GL_WEBGPU : MOTE_GL_OPENGL;
    gl = context ? mote_gl_create(context, &desc, &error) : NULL;
    race_require(gl, &error);

    const mote_gl_info *info = mote_gl_describe(gl);
    race_demand(!info->is_software || shrink > 1,
                "there is no GPU, only a software driver, which needs MOTE_BENCH_SHRINK");
    copy_rate = copy_bandwidth(gl, (size_t)(200000000 / shrink));
    race_heading(info->renderer);
    race_figure("a buffer copy", 1e-9 * copy_rate, "GB/s");

    bool is_met = true;
    for (int i = 0; i < (argc > 1 ? argc - 1 : ROW_COUNT); i++)
        is_met &= rows[argc > 1 ? find_row(argv[i + 1]) : i].run();

    mote_gl_destroy(gl);
    mote_context_destroy(context);
    return !is_met;
}
