// `mote bench`: times a scene's steps, and breaks the time down by pass and solver.
#include "cli.h"

#include "mote/profile.h"

#include <math.h>
#include <stdlib.h>

#define MAX_STEPS 1000000

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static long long count_points(const session *s) {
    long long count = 0;
    for (int i = 0; mote_effect_system(s->effect, i); i++)
        count += mote_sim_points(s->sim, mote_effect_system(s->effect, i)->name)->count;
    return count;
}

static void print_costs(const mote_sim *sim, long long steps, double total) {
    static const char *const kinds[] = {[MOTE_COST_BIRTHS] = "",
                                        [MOTE_COST_SOLVER] = "solver: ",
                                        [MOTE_COST_PASS] = "pass: ",
                                        [MOTE_COST_DEATHS] = ""};

    const char *system = NULL;
    const mote_cost *cost;
    for (int i = 0; (cost = mote_sim_cost(sim, i)); i++) {
        if (cost->system != system)
            printf("\n%s\n", system = cost->system);
        printf("%10.3f ms %5.1f%%  %s%s\n", 1e3 * cost->seconds / (double)steps,
               100 * cost->seconds / total, kinds[cost->kind], cost->name);
    }
}

static void print_times(const session *s, double *times, long long steps, double points_moved) {
    double total = 0;
    for (long long i = 0; i < steps; i++)
        total += times[i];
    qsort(times, (size_t)steps, sizeof *times, compare_times);

    int threads = mote_context_threads(s->context);
    printf("%lld steps of %.0f points on average, on %d %s with %s\n", steps,
           points_moved / (double)steps, threads, threads == 1 ? "thread" : "threads",
           mote_simd_name(mote_context_simd(s->context)));
    printf("a step: %.3f ms at best, %.3f ms median, %.3f ms at the 99th percentile\n",
           1e3 * times[0], 1e3 * times[steps / 2], 1e3 * times[steps * 99 / 100]);
    printf("%.1f million points a second, %.1f times real time\n", 1e-6 * points_moved / total,
           mote_sim_time(s->sim) / total);
    print_costs(s->sim, steps, total);
}

static int time_steps(const session *s, long long steps) {
    mote_error error;
    if (!mote_sim_profile(s->sim, mote_os_seconds, &error))
        return report(&error);

    if (s->gl) {
        double total = 0;
        int status = bench_on_gpu(s, steps, &total);
        if (status == EXIT_OK)
            print_costs(s->sim, steps, total);
        return status;
    }

    double *times = malloc((size_t)steps * sizeof *times);
    if (!times)
        return fail("out of memory");

    int status = EXIT_OK;
    double points_moved = 0;
    for (long long i = 0; i < steps && status == EXIT_OK; i++) {
        double start = mote_os_seconds();
        status = mote_sim_step(s->sim, &error) ? EXIT_OK : report(&error);
        times[i] = mote_os_seconds() - start;
        points_moved += (double)count_points(s);
    }

    if (status == EXIT_OK)
        print_times(s, times, steps, points_moved);
    free(times);
    return status;
}

int bench_command(const command *self, char **arguments) {
    scene_options scene = SCENE_OPTIONS_DEFAULT;
    long long steps = 0;
    const option options[] = {
        {"--steps", "N", "default: the scene's length", OPTION_INTEGER, &steps, 1, MAX_STEPS},
        SCENE_OPTIONS(scene),
        {0},
    };
    int status;
    if (!read_options(self, arguments, options, &scene.path, &status))
        return status;

    session s = {0};
    status = open_scene(&s, &scene);
    if (status == EXIT_OK)
        status = open_sim(&s, &scene, false);
    if (status == EXIT_OK) {
        const mote_effect_info *info = mote_effect_describe(s.effect);
        status = time_steps(
            &s,
            steps ? steps : (long long)fmin(fmax(info->seconds * info->step_rate, 1), MAX_STEPS));
    }

    close_session(&s);
    return status;
}
