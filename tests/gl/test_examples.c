// Every example on both back ends, with some thousands of points: closely at first, and then by its
// statistics and its picture.
//
// Other scenes can be named in their place.
#include "draw_pictures.h"
#include "sim_pair.h"

#include "effect/effect.h"
#include "mote/live.h"
#include "support/examples.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Points: enough for a tree of the dead with three levels, and a sort with two bands.
#define MAX_CAPACITY 140009

// Of an emitter in a scene with N-body forces, whose exact sums take time by the square. Two such
// emitters are enough for a tree.
#define MAX_BODIES 641

// Of an emitter in a scene whose kernels loop over neighbours.
#define MAX_SEARCHERS 2003

// Each example must come to have a system that spans more work groups than this.
#define MIN_GROUPS 4

// After the short run, all but a few floats agree this closely. The few belong to points that
// came near a threshold, such as a collider's surface.
#define SHORT_RUN 6
#define TOLERANCE 1e-4
#define FEW 0.002

// The flag buckles in its fifth step. From then on, a one-bit change in the wind separates two CPU
// runs as much.
#define SHORT_RUN_OF_CLOTH 4

// After the long run, counts and deviations agree to this fraction, and means to this fraction of a
// deviation.
#define LONG_RUN 30 // steps more, from when every system has had points
#define SPREAD 0.05

// A flag flaps as a whole, so its chaos does not average out: after 34 steps, a one-bit change
// moves the CPU's own statistics by 17%. After 12, it moves them by under 0.1%.
#define LONG_RUN_OF_CLOTH 8
#define SPREAD_OF_CLOTH 0.01

// A grid takes a dozen passes or more in each step, and its cells count as points too.
#define LONG_RUN_OF_GRID 6

// Of compare_pictures. Solids' edges have other samples on a device, and the pictures are small.
#define PICTURE_ERROR 0.1

// A sanitizer can see nothing of a shader, and the other tests take it through each solver's C.
#ifdef MOTE_SANITIZED
#define EXAMPLE_STRIDE 9
#else
#define EXAMPLE_STRIDE 1
#endif

static char **named_scenes;

// The counts are primes, so that the last work group is part empty. The minimum is past the 1,024
// of a prefix sum's tile and of the smallest N-body tree, and the maximum is past two of the slices
// of 3,328 that one group sorts. The highest rate fills several groups in each step, and the
// cloth has too many points for one group's shared memory.
static text_buffer read_at_most(const char *path, double limit) {
    const number_range sizes[] = {{"count: ", 250, 1283, fmin(9001, limit)},
                                  {"rate: ", 40, 3001, fmin(70001, limit)},
                                  {"spacing: ", 0, 0.07, limit},
                                  {"columns: ", 0, 0, 55},
                                  {"rows: ", 0, 0, 37},
                                  {"subdivide: ", 0, 0, 4},
                                  {GRID_CELLS, 0, 0, 1500},
                                  {GAS_CYCLES, 0, 0, 1},
                                  {"prewarm: ", 0, 0, 0.04},
                                  {0}};
    return read_resized(path, sizes);
}

// The worst of the differences that SPREAD bounds.
static double compare_statistics(const sim_pair *pair, const char *system) {
    static const char *const vectors[][3] = {{"P.x", "P.y", "P.z"}, {"vel.x", "vel.y", "vel.z"}};
    double count = mote_sim_points(pair->cpu.sim, system)->count;
    double worst = fabs(mote_sim_points(pair->gpu.sim, system)->count - count) / fmax(count, 20);

    for (int i = 0; i < COUNT_OF(vectors); i++) {
        double size = 0.01;
        double error = 0;
        for (int k = 0; k < 3; k++) {
            moments expected = column_moments(pair->cpu.sim, system, vectors[i][k]);
            moments actual = column_moments(pair->gpu.sim, system, vectors[i][k]);
            size = hypot(size, expected.deviation);
            error = fmax(error,
                         hypot(actual.mean - expected.mean, actual.deviation - expected.deviation));
        }
        worst = fmax(worst, error / size);
    }
    return worst;
}

static bool has_cpu_part(const mote_effect *effect) {
    for (int i = 0; mote_effect_system(effect, i); i++)
        if (mote_gl_cpu_part(effect, i, 0))
            return true;
    return false;
}

static bool has_solvers(const mote_effect *effect) {
    for (int i = 0; i < effect->info.system_count; i++)
        if (effect->systems[i].solvers.count > 0)
            return true;
    return false;
}

static int systems_with_births(const running *run) {
    int count = 0;
    const mote_system_info *system;
    for (int i = 0; (system = mote_effect_system(run->effect, i)); i++)
        count += mote_sim_points(run->sim, system->name)->births > 0;
    return count;
}

// The steps count only once so many systems have had points.
static void run_for(sim_pair *pair, int steps, int systems) {
    for (int idle = 0; systems_with_births(&pair->cpu) < systems; idle++) {
        require(idle < 1000);
        assert_true(pair_count_read_backs(pair, 1) == 0 || has_cpu_part(pair->gpu.effect));
    }
    assert_true(pair_count_read_backs(pair, steps) == 0 || has_cpu_part(pair->gpu.effect));
}

static int most_points(const running *run) {
    int most = 0;
    const mote_system_info *system;
    for (int i = 0; (system = mote_effect_system(run->effect, i)); i++)
        most = MAX(most, mote_sim_points(run->sim, system->name)->count);
    return most;
}

// A solver's steps take a software GPU long, so a quick run ends them once there are enough points.
static void take_long_run(sim_pair *pair, int steps) {
    bool may_end = is_quick_run() && has_solvers(pair->cpu.effect);
    for (int step = 0; step < steps; step++) {
        run_for(pair, 1, pair->cpu.effect->info.system_count);
        if (may_end && most_points(&pair->cpu) > MIN_GROUPS * GPU_GROUP_SIZE)
            return;
    }
}

// The two back ends build different trees for N-body forces, which agree closely only if exact.
typedef struct thetas {
    int count;
    const char *names[4];
    float values[4];
    char exact[4][256];
} thetas;

static void find_thetas(const running *run, thetas *found, run_setup *exact) {
    const mote_live_parameter *each;
    for (int i = 0; (each = mote_effect_parameter(run->effect, i)); i++) {
        const char *last = strrchr(each->name, '.');
        if (!last || !same_text(last, ".theta"))
            continue;

        int n = found->count++;
        require(n < COUNT_OF(found->names));
        require(mote_sim_get(run->sim, each->name, &found->values[n], 1, NULL));
        snprintf(found->exact[n], sizeof found->exact[n], "%s=0", each->name);
        found->names[n] = each->name;
        exact->settings[n] = found->exact[n];
    }
}

// This also gives a system that would grow a capacity, so that its steps read nothing back.
static void cut_capacities(const running *run, run_setup *smaller) {
    static char settings[COUNT_OF(smaller->settings)][256];
    const mote_system_info *system;
    for (int i = 0, n = 0; (system = mote_effect_system(run->effect, i)); i++) {
        if (system->capacity <= MAX_CAPACITY)
            continue;

        while (n < COUNT_OF(settings) && smaller->settings[n])
            n++;
        require(n < COUNT_OF(settings));
        snprintf(settings[n], sizeof settings[n], "%s.capacity=%d", system->name, MAX_CAPACITY);
        smaller->settings[n] = settings[n];
    }
}

static void check_picture(mote_sim *sim) {
    mote_error error;
    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = 128;
    desc.height = 72;
    desc.seconds = 0;
    mote_renderer *on_cpu = mote_renderer_create(sim, &desc, &error);
    mote_gl_renderer *on_gpu = on_cpu ? mote_gl_renderer_create(gpu, sim, &desc, &error) : NULL;
    const mote_image *found = on_gpu ? mote_gl_render_image(on_gpu, sim, NULL, &error) : NULL;
    require_ok(found, error);

    image_difference difference = compare_pictures(mote_render(on_cpu, sim, NULL), found);
    print_message("  picture: contrast %.1f, error %.4f\n", difference.contrast, difference.error);
    mote_gl_renderer_destroy(on_gpu);
    mote_renderer_destroy(on_cpu);
    assert_between(difference.error, 0, PICTURE_ERROR);
}

static void check_scene(const char *path) {
    text_buffer text = read_at_most(path, INFINITY);
    bool has_cloth = strstr(text.bytes, "cloth:") != NULL;
    bool has_bodies = strstr(text.bytes, "nbody:") != NULL;
    bool has_grid = strstr(text.bytes, GRID_CELLS) != NULL;

    // These take longest by far, and their solvers have tests of their own.
    bool has_slow_solver = has_cloth || has_bodies || strstr(text.bytes, "fluid:") ||
                           strstr(text.bytes, "grains:") || strstr(text.bytes, "gas:");
    bool is_second_run = on_webgpu() && !named_scenes && !getenv("ALL_EXAMPLES");
    if ((is_quick_run() && (has_cloth || has_bodies)) || (is_second_run && has_slow_solver)) {
        free(text.bytes);
        return;
    }

    if (has_bodies || has_grid || strstr(text.bytes, "neighbours(")) {
        free(text.bytes);
        text = read_at_most(path, has_bodies || has_grid ? MAX_BODIES : MAX_SEARCHERS);
    }
    print_message("%s\n", strrchr(path, '/') ? strrchr(path, '/') + 1 : path);

    sim_pair pair;
    running written;
    thetas trees = {0};
    run_setup setup = {.path = path};
    run_open(&written, text.bytes, &setup);
    find_thetas(&written, &trees, &setup);
    cut_capacities(&written, &setup);
    pair_open(&pair, text.bytes, &setup);
    check_with_glslang(pair.gpu.sim);

    run_for(&pair, has_cloth ? SHORT_RUN_OF_CLOTH : SHORT_RUN, 1);
    double difference = pair_difference(&pair);
    double share = pair_share_beyond(&pair, TOLERANCE);
    free(text.bytes);

    for (int i = 0; i < trees.count; i++)
        require(mote_sim_set(pair.cpu.sim, trees.names[i], &trees.values[i], 1, NULL) &&
                mote_sim_set(pair.gpu.sim, trees.names[i], &trees.values[i], 1, NULL));
    run_close(&written);
    take_long_run(&pair, has_cloth ? LONG_RUN_OF_CLOTH : has_grid ? LONG_RUN_OF_GRID : LONG_RUN);

    double spread = 0;
    const mote_system_info *system;
    for (int i = 0; (system = mote_effect_system(pair.cpu.effect, i)); i++)
        spread = fmax(spread, compare_statistics(&pair, system->name));
    int most = most_points(&pair.gpu);
    check_picture(pair.gpu.sim);
    pair_close(&pair);

    print_message("  %d points; at worst %.1e, with %.1e of all beyond; statistics %.1e\n", most,
                  difference, share, spread);
    assert_true(named_scenes || most > MIN_GROUPS * GPU_GROUP_SIZE);
    assert_between(share, 0, FEW);
    assert_between(spread, 0, has_cloth ? SPREAD_OF_CLOTH : SPREAD);
}

TEST(every_example_agrees) {
    for (char **path = named_scenes; path && *path; path++)
        check_scene(*path);

    glob_t found;
    require(glob(PROJECT_ROOT "/examples/*.yaml", 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc && !named_scenes; i += EXAMPLE_STRIDE)
        check_scene(found.gl_pathv[i]);
    globfree(&found);
}

// Past 1,048,576 points, several work groups share even the prefix sum of the groups' events.
TEST(slow_a_million_points_die_and_have_children_as_on_the_cpu) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    emit: [box: {count: 1100009, life: 'float(id % 97u) * dt + 0.001'}]\n"
                         "  - name: children\n"
                         "    capacity: 30011\n"
                         "    emit: [point: {source: s, event: death, count: 1}]\n",
              NULL);
    pair_step_on_device(&pair, 3);
    pair_check_agreement(&pair, "a million", TOLERANCE);
    assert_int_equal(mote_sim_points(pair.gpu.sim, "s")->count, 1100009 - 3 * (1100009 / 97 + 1));
    assert_int_equal(mote_sim_points(pair.gpu.sim, "children")->count, 30011);
    pair_close(&pair);
}

// Lorenz's flow separates neighbours by e^0.9 a second, so after 30 s no rounding error is small.
TEST(a_chaotic_scene_diverges_and_keeps_its_statistics) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    integrator: none\n"
              "    emit: [sphere: {count: 4000, radius: 10}]\n"
              "    update:\n"
              "      - kernel:\n"
              "          code: |\n"
              "            void main() {\n"
              "                for (uint i = 0u; i < 100u; i++) {\n"
              "                    vel = vec3(10.0 * (P.y - P.x), P.x * (28.0 - P.z) - P.y,\n"
              "                               P.x * P.y - P.z * 8.0 / 3.0);\n"
              "                    P += vel * (0.005 * exp(-1e-3 * abs(P.x)));\n"
              "                }\n"
              "            }\n",
              NULL);
    pair_step(&pair, 60);
    assert_between(pair_share_beyond(&pair, 0.01), 0.5, 1);
    assert_between(compare_statistics(&pair, "s"), 0, SPREAD);
    pair_close(&pair);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_agrees),
        cmocka_unit_test(slow_a_million_points_die_and_have_children_as_on_the_cpu),
        cmocka_unit_test(a_chaotic_scene_diverges_and_keeps_its_statistics),
    };
    named_scenes = count > 1 ? arguments + 1 : NULL;
    if (named_scenes)
        cmocka_set_test_filter("every_example_agrees");
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
