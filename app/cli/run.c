// `mote run`: simulates a scene, frame by frame, and hands the frames to the outputs.
#include "outputs.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>

#define UNSET (-1)
#define MOST_FRAMES 1e12

typedef struct run_options {
    scene_options scene;
    text_list outputs;
    long long steps;
    double seconds;
    double fps;
    int size[2];
    const char *system;
    const char *tool;
    bool hash;
} run_options;

// Frame k, counted from 1, shows the time k / fps. The last shows the end of the run, so that the
// frame rate never changes how far the sim goes.
typedef struct schedule {
    double seconds;
    double fps;
    long long frames;
    bool interpolates;
} schedule;

static volatile sig_atomic_t interruption;

static void note_interruption(int number) {
    interruption = number;
}

// The first signal lets the run tidy up, and a second ends it at once.
static void catch_interruptions(void) {
    struct sigaction action = {.sa_handler = note_interruption,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static schedule plan_frames(const run_options *options, const mote_effect_info *scene) {
    double seconds = options->seconds == UNSET ? scene->seconds : options->seconds;
    double steps =
        options->steps == UNSET ? round(seconds * scene->step_rate) : (double)options->steps;

    schedule plan = {.seconds = steps / scene->step_rate,
                     .fps = options->fps == UNSET ? scene->step_rate : options->fps};
    double steps_per_frame = scene->step_rate / plan.fps;
    plan.frames = (long long)fmin(fmax(ceil(steps / steps_per_frame - 1e-6), 1), MOST_FRAMES);
    plan.interpolates = options->outputs.count > 0 && steps_per_frame != round(steps_per_frame);
    return plan;
}

static void report_losses(const session *s) {
    for (int i = 0; mote_effect_system(s->effect, i); i++) {
        const char *name = mote_effect_system(s->effect, i)->name;
        const mote_points *points = mote_sim_points(s->sim, name);
        if (points->non_finite > 0)
            fail("warning: %" PRIu64 " points of \"%s\" became infinite or NaN, and were removed",
                 points->non_finite, name);
        if (points->relocated > 0)
            fail("warning: %" PRIu64 " agents of \"%s\" were in a wall or off the map, and moved "
                 "to the nearest free cell",
                 points->relocated, name);
        if (points->dropped > 0)
            fail("warning: %" PRIu64 " births of \"%s\" were dropped, as it was full",
                 points->dropped, name);
    }
}

static int play(const session *s, output_set *outputs, schedule plan) {
    double start = clock_seconds();
    for (long long frame = 1; frame <= plan.frames; frame++) {
        mote_error error;
        bool is_last = frame == plan.frames;
        if (!mote_sim_seek(s->sim, is_last ? plan.seconds : (double)frame / plan.fps, &error))
            return report(&error);
        if (interruption)
            return fail("stopped at frame %lld of %lld", frame, plan.frames);

        int status = write_frame(outputs, s, frame, is_last);
        if (status != EXIT_OK)
            return status;
        show_progress(frame, plan.frames, clock_seconds() - start);
    }

    int status = finish_outputs(outputs);
    clear_progress();
    report_losses(s);
    return status;
}

static int run(const run_options *options, session *s, output_set *outputs) {
    int status = plan_outputs(outputs, &options->outputs, options->system, options->tool);
    if (status == EXIT_OK)
        status = open_scene(s, &options->scene);
    if (status != EXIT_OK)
        return status;

    schedule plan = plan_frames(options, mote_effect_describe(s->effect));
    status = open_sim(s, &options->scene, plan.interpolates);
    catch_interruptions();
    if (status == EXIT_OK)
        status = open_outputs(outputs, s, options->size, plan.fps, plan.seconds);
    if (status == EXIT_OK)
        status = play(s, outputs, plan);

    if (status == EXIT_OK && s->gl)
        status = finish_on_gpu(s);

    if (status == EXIT_OK && options->hash)
        printf("%016" PRIx64 "\n", mote_sim_hash(s->sim));
    return status;
}

int run_command(const command *self, char **arguments) {
    run_options o = {.scene = SCENE_OPTIONS_DEFAULT,
                     .steps = UNSET,
                     .seconds = UNSET,
                     .fps = UNSET,
                     .size = {1280, 720}};
    const option options[] = {
        {"-o", "FILE",
         ".mp4, .gif, .usda; .png, .csv, .ply, .geo, .pcache: the last frame, or %04d each",
         OPTION_TEXTS, &o.outputs, 0, 0},
        {"--steps", "N", "run exactly N steps; 0 gives the state at time 0", OPTION_INTEGER,
         &o.steps, 0, MOST_FRAMES},
        {"--seconds", "T", "run this long; default: the scene's `seconds`, or 5", OPTION_NUMBER,
         &o.seconds, 0, 1e9},
        {"--fps", "F", "frames a second; default: one for each step", OPTION_NUMBER, &o.fps, 0.01,
         1000},
        {"--size", "WxH", "of pictures; default: 1280x720", OPTION_SIZE, o.size, 1, 16384},
        {"--system", "NAME", "draw and export only this system", OPTION_TEXT, &o.system, 0, 0},
        {"--for", "TOOL", "export in the axes and units of blender, houdini, unity or unreal",
         OPTION_TEXT, &o.tool, 0, 0},
        {"--hash", "", "print the final state's hash", OPTION_FLAG, &o.hash, 0, 0},
        SCENE_OPTIONS(o.scene),
        {0},
    };
    int status;
    if (!read_options(self, arguments, options, &o.scene.path, &status))
        return status;
    if (o.steps != UNSET && o.seconds != UNSET)
        return misuse("give --steps or --seconds, not both");

    session s = {0};
    output_set outputs = {0};
    status = run(&o, &s, &outputs);
    close_outputs(&outputs);
    close_session(&s);
    return status;
}
