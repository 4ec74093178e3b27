// Every example on both back ends, with fewer points: closely at first, and then by its statistics.
//
// Other scenes can be named in their place, and then the figures are printed.
#include "twins.h"

#include "effect/effect.h"
#include "glsl/probe.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_POINTS 2000 // in a count, or a second of a rate

// After the short run, all but a few floats agree this closely. The few belong to points that
// came near a threshold, such as a collider's surface.
#define SHORT_RUN 6
#define TOLERANCE 1e-4
#define FEW 0.002

// The flag buckles in its fifth step. From then on, one bit of the wind parts two CPU runs as far.
#define SHORT_RUN_OF_CLOTH 4

// After the long run, counts and deviations agree to this part, and means to it of a deviation.
#define LONG_RUN 60
#define MOST_MOVES 600000 // of a point by a substep, after which a run ends early
#define SPREAD 0.05

#ifdef MOTE_SANITIZED
#define EXAMPLE_STRIDE 6
#else
#define EXAMPLE_STRIDE 1
#endif

static char **named_scenes;

static bool is_size(const char *at) {
    return strncmp(at, "count: ", 7) == 0 || strncmp(at, "rate: ", 6) == 0;
}

static text_buffer read_smaller(const char *path) {
    text_buffer text = {0};
    char line[4096];
    FILE *file = fopen(path, "r");
    require(file);

    while (fgets(line, sizeof line, file)) {
        for (char *at = line; *at;) {
            char *end = at;
            int key = is_size(at) ? (int)strcspn(at, " ") + 1 : 1;
            append(&text, "%.*s", key, at);
            at += key;
            if (key > 1 && strtod(at, &end) > MOST_POINTS) {
                append(&text, "%d", MOST_POINTS);
                at = end;
            }
        }
    }
    fclose(file);
    return text;
}

// The worst of the differences that SPREAD bounds.
static double compare_statistics(const twins *pair, const char *system) {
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

static int moves_a_step(const twins *pair) {
    int moves = 0;
    const mote_system_info *system;
    for (int i = 0; (system = mote_effect_system(pair->cpu.effect, i)); i++)
        moves += mote_sim_points(pair->cpu.sim, system->name)->count * system->substeps;
    return moves;
}

// Steps with no points do not count.
static void run_for(twins *pair, int steps) {
    for (int moves = 0, idle = 0; steps > 0 && moves < MOST_MOVES; moves += moves_a_step(pair)) {
        int read_backs = twins_count_read_backs(pair, 1);
        assert_true(read_backs == 0 || has_cpu_part(pair->gpu.effect));
        steps -= moves > 0 || moves_a_step(pair) > 0;
        require(moves > 0 || idle++ < 1000);
    }
}

// The two back ends build different trees for N-body forces, which agree closely only if exact.
static bool open_exact(twins *pair, const char *text, const char *path) {
    char thetas[3][256];
    int count = 0;
    run_setup setup = {.path = path, .settings = {"prewarm=0"}};
    run_open(&pair->cpu, text, &setup);
    for (int i = 0; i < pair->cpu.effect->parameters.count && count < COUNT_OF(thetas); i++) {
        const char *name = pair->cpu.effect->parameters.items[i].info.name;
        if (strrchr(name, '.') && same_text(strrchr(name, '.'), ".theta")) {
            snprintf(thetas[count], sizeof thetas[count], "%s=0", name);
            setup.settings[1 + count] = thetas[count];
            count++;
        }
    }

    run_close(&pair->cpu);
    twins_open(pair, text, &setup);
    return count == 0 && !strstr(text, "prewarm:");
}

static void check_scene(const char *path) {
    twins pair;
    text_buffer text = read_smaller(path);
    print_message("%s\n", strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
    bool is_as_written = open_exact(&pair, text.bytes, path);
    check_with_glslang(pair.gpu.sim);
    run_for(&pair, strstr(text.bytes, "cloth:") ? SHORT_RUN_OF_CLOTH : SHORT_RUN);
    double difference = twins_difference(&pair);
    double share = twins_share_beyond(&pair, TOLERANCE);

    if (!is_as_written) {
        twins_close(&pair);
        twins_open(&pair, text.bytes, &(run_setup){.path = path});
    }
    free(text.bytes);
    run_for(&pair, LONG_RUN - SHORT_RUN);

    double spread = 0;
    const mote_system_info *system;
    for (int i = 0; (system = mote_effect_system(pair.cpu.effect, i)); i++)
        spread = fmax(spread, compare_statistics(&pair, system->name));
    twins_close(&pair);

    if (named_scenes)
        print_message("  at worst %.1e, with %.1e of all beyond; statistics %.1e\n", difference,
                      share, spread);
    assert_between(share, 0, FEW);
    assert_between(spread, 0, SPREAD);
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

// Lorenz's flow parts neighbours by e^0.9 a second, so after 30 s no rounding error is small.
TEST(a_chaotic_scene_parts_ways_and_keeps_its_statistics) {
    twins pair;
    twins_open(&pair,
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
    twins_step(&pair, 60);
    assert_between(twins_share_beyond(&pair, 0.01), 0.5, 1);
    assert_between(compare_statistics(&pair, "s"), 0, SPREAD);
    twins_close(&pair);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_agrees),
        cmocka_unit_test(a_chaotic_scene_parts_ways_and_keeps_its_statistics),
    };
    named_scenes = count > 1 ? arguments + 1 : NULL;
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
