// `--backend gpu`: makes sims on the device, says what runs there, and times them.
#include "cli.h"

#ifdef MOTE_HAS_GL

#include "mote/gl.h"

#include <math.h>

mote_sim *create_gpu_sim(session *s, const char *backend, const mote_sim_desc *desc,
                         mote_error *error) {
    mote_gl_desc device = mote_gl_defaults();
    device.api = strcmp(backend, "gl") == 0       ? MOTE_GL_OPENGL
                 : strcmp(backend, "webgpu") == 0 ? MOTE_GL_WEBGPU
                                                  : MOTE_GL_BEST;
    if (!s->gl)
        s->gl = mote_gl_create(s->context, &device, error);
    return s->gl ? mote_gl_sim_create(s->gl, s->effect, desc, error) : NULL;
}

void close_gpu(session *s) {
    mote_gl_destroy(s->gl);
    s->gl = NULL;
}

int finish_on_gpu(const session *s) {
    mote_error error;
    return mote_gl_sim_finish(s->sim, &error) ? EXIT_OK : report(&error);
}

// The device is idle, so the answer is not long in coming.
int read_gpu_totals(const session *s, const char *system, mote_points *counted) {
    mote_error error;
    mote_gl_readback *readback = mote_gl_sim_request(s->sim, NULL, &error);
    mote_gl_progress progress = readback ? MOTE_GL_PENDING : MOTE_GL_FAILED;
    while (progress == MOTE_GL_PENDING)
        progress = mote_gl_readback_poll(readback, &error);

    if (progress == MOTE_GL_READY)
        *counted = *mote_gl_readback_points(readback, system);
    mote_gl_readback_destroy(readback);
    return progress == MOTE_GL_READY ? EXIT_OK : report(&error);
}

void print_gpu_plan(const mote_effect *effect, int system) {
    const char *part = mote_gl_cpu_part(effect, system, 0);
    printf("  with --backend gpu, %s",
           part ? "these read back to the CPU, and may wait (see docs/gpu.md):"
                : "all is on the device");
    for (int i = 0; (part = mote_gl_cpu_part(effect, system, i)); i++)
        printf("%s %s", i > 0 ? "," : "", part);
    printf("\n");
}

typedef struct totals {
    mote_gl_timing sum;
    double best;
    double points;
} totals;

static bool measure_step(const session *s, totals *all, mote_error *error) {
    mote_gl_timing step = mote_gl_timing_defaults();
    if (!mote_gl_sim_measure_step(s->sim, &step, error))
        return false;

    all->best = fmin(all->best, step.seconds);
    all->sum.seconds += step.seconds;
    all->sum.bytes += step.bytes;
    all->sum.copy_seconds += step.copy_seconds;
    all->sum.dispatches += step.dispatches;
    all->sum.read_backs += step.read_backs;
    for (int i = 0; mote_effect_system(s->effect, i); i++)
        all->points += mote_gl_sim_count(s->sim, mote_effect_system(s->effect, i)->name, error);
    return true;
}

static void print_totals(const mote_gl_info *device, const totals *all, double steps) {
    const mote_gl_timing *sum = &all->sum;
    printf("%.0f steps of %.0f points on average, on %s, through %s\n", steps, all->points / steps,
           device->renderer, device->api == MOTE_GL_WEBGPU ? "WebGPU" : "OpenGL");
    if (device->is_software)
        printf(
            "This is a software renderer: the times are this CPU's, and say nothing of a GPU.\n");

    printf("a step: %.3f ms at best, %.3f ms on average, in %.0f dispatches and %.0f read-backs\n",
           1e3 * all->best, 1e3 * sum->seconds / steps, (double)sum->dispatches / steps,
           (double)sum->read_backs / steps);
    if (sum->copy_seconds > 0)
        printf("its passes move %.2f MB at %.2f GB/s: %.0f%% of a plain buffer copy's %.2f GB/s\n",
               1e-6 * sum->bytes / steps, 1e-9 * sum->bytes / sum->seconds,
               100 * sum->copy_seconds / sum->seconds, 1e-9 * sum->bytes / sum->copy_seconds);
}

int bench_on_gpu(const session *s, long long steps, double *seconds) {
    mote_error error;
    totals all = {.best = INFINITY};
    for (long long i = 0; i < steps; i++)
        if (!measure_step(s, &all, &error))
            return report(&error);

    print_totals(mote_gl_describe(s->gl), &all, (double)steps);
    *seconds = all.sum.seconds;
    return EXIT_OK;
}

#else

mote_sim *create_gpu_sim(session *s, const char *backend, const mote_sim_desc *desc,
                         mote_error *error) {
    (void)s;
    (void)backend;
    (void)desc;
    *error = (mote_error){.status = MOTE_ERROR_SYSTEM,
                          .message = "this mote was built without OpenGL, which needs libepoxy"};
    return NULL;
}

// With no sim on a GPU, the rest have nothing to do.

void close_gpu(session *s) {
    (void)s;
}

int finish_on_gpu(const session *s) {
    (void)s;
    return EXIT_OK;
}

int read_gpu_totals(const session *s, const char *system, mote_points *counted) {
    (void)s, (void)system, (void)counted;
    return EXIT_FAILED;
}

void print_gpu_plan(const mote_effect *effect, int system) {
    (void)effect;
    (void)system;
}

int bench_on_gpu(const session *s, long long steps, double *seconds) {
    (void)s;
    (void)steps;
    *seconds = 0;
    return EXIT_FAILED;
}

#endif
