// Opens and closes what a command works with: a context, an effect and a sim.
#include "cli.h"

#include <string.h>

static void print_warning(void *user, const mote_error *warning) {
    (void)user;
    report(warning);
}

int open_context(session *s, long long threads, mote_simd simd) {
    mote_context_desc desc = mote_context_defaults();
    desc.threads = (int)threads;
    desc.simd = simd;
    desc.user = s->user;
    desc.warn = s->warn ? s->warn : print_warning;
    desc.reading = s->reading;

    mote_error error;
    s->context = mote_context_create(&desc, &error);
    return s->context ? EXIT_OK : report(&error);
}

int open_scene(session *s, const scene_options *options) {
    mote_simd simd = MOTE_SIMD_BEST;
    while (mote_simd_name(simd) && strcmp(mote_simd_name(simd), options->simd) != 0)
        simd++;
    if (!mote_simd_name(simd))
        return misuse("--simd takes scalar, sse2, avx2, avx512 or neon, not \"%s\"", options->simd);

    bool is_native = strcmp(options->backend, "native") == 0;
    if (!is_native && !wants_gpu(options) && strcmp(options->backend, "cpu") != 0)
        return misuse("--backend takes cpu, native, gpu, gl or webgpu, not \"%s\"",
                      options->backend);

    file_status folder;
    if (options->folder &&
        (mote_os_status(options->folder, &folder) != 0 || folder.kind != FILE_FOLDER))
        return misuse("--folder takes a folder, and \"%s\" is none", options->folder);

    int status = open_context(s, options->threads, simd);
    if (status != EXIT_OK)
        return status;

    mote_error error;
    return load_scene(s, options, &error) ? EXIT_OK : report(&error);
}

bool load_scene(session *s, const scene_options *options, mote_error *error) {
    mote_scene_desc desc = mote_scene_defaults();
    desc.folder = options->folder;
    desc.tracks_motion = options->tracks_motion;
    desc.settings = options->settings.items;
    desc.setting_count = options->settings.count;
    desc.native = strcmp(options->backend, "native") == 0;

    s->effect = mote_effect_load(s->context, options->path, &desc, error);
    return s->effect != NULL;
}

bool create_sim(session *s, const scene_options *options, bool interpolate, mote_error *error) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.seed = options->seed;
    desc.interpolate = interpolate;

    s->sim = wants_gpu(options) ? create_gpu_sim(s, options->backend, &desc, error)
                                : mote_sim_create(s->effect, &desc, error);
    return s->sim != NULL;
}

int open_sim(session *s, const scene_options *options, bool interpolate) {
    mote_error error;
    return create_sim(s, options, interpolate, &error) ? EXIT_OK : report(&error);
}

void close_scene(session *s) {
    mote_sim_destroy(s->sim);
    mote_effect_destroy(s->effect);
    s->sim = NULL;
    s->effect = NULL;
}

void close_session(session *s) {
    close_scene(s);
    close_gpu(s);
    mote_context_destroy(s->context);
}

int with_catalog(int (*use)(const mote_catalog *catalog, const void *argument),
                 const void *argument) {
    session s = {0};
    int status = open_context(&s, 1, MOTE_SIMD_BEST);
    if (status == EXIT_OK) {
        mote_error error;
        mote_catalog *catalog = mote_catalog_create(s.context, &error);
        status = catalog ? use(catalog, argument) : report(&error);
        mote_catalog_destroy(catalog);
    }

    close_session(&s);
    return status;
}
