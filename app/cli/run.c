// `mote run`: simulates a scene, frame by frame, and hands the frames to the outputs.
#include "outputs.h"
#include "resume.h"

#include "mote/snapshot.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define UNSET (-1)
#define SHEET_FRAME_SIDE 256
#define MAX_FRAMES 1e12
#define STEP_TOLERANCE 1e-6 // of a step, as in mote_sim_seek
#define LEAST_TRAIL_RATE 24 // strokes a second, so that trails curve smoothly

typedef struct run_options {
    scene_options scene;
    text_list outputs;
    long long steps;
    double seconds;
    double fps;
    int size[2], sheet[2]; // 0 unless they are given
    const char *passes;
    text_list systems;
    const char *tool, *attribute;
    bool hash;
    const char *frames;
    long long range[2]; // of `frames`; 0 for an end that is left open
    const char *checkpoint;
    long long every;
    const char *resume;
} run_options;

// Frame k, counted from 1, shows the time k / fps. The last shows the end of the run, so that the
// frame rate never changes how far the sim goes.
typedef struct schedule {
    double seconds;
    double fps;
    long long frames;
    bool interpolates;

    // The sim passes through the frames from `start` on, and those from `first` to `last` are
    // written.
    long long start;
    long long first;
    long long last;
    long long every; // frames between checkpoints; 0 saves only the last
} schedule;

static schedule plan_frames(const run_options *options, const mote_effect_info *scene) {
    double seconds = options->seconds == UNSET ? scene->seconds : options->seconds;
    double steps =
        options->steps == UNSET ? round(seconds * scene->step_rate) : (double)options->steps;

    schedule plan = {.seconds = steps / scene->step_rate,
                     .fps = options->fps == UNSET ? scene->step_rate : options->fps};
    if (options->sheet[0])
        plan.fps = options->sheet[0] * options->sheet[1] / plan.seconds;

    double steps_per_frame = scene->step_rate / plan.fps;
    plan.frames =
        (long long)fmin(fmax(ceil(steps / steps_per_frame - STEP_TOLERANCE), 1), MAX_FRAMES);
    plan.every = options->every;

    // A checkpoint may be resumed at any frame rate, and trails are painted between frames.
    plan.interpolates = options->checkpoint || scene->trail_seconds > 0 ||
                        (options->outputs.count > 0 && steps_per_frame != round(steps_per_frame));
    return plan;
}

static double frame_time(const schedule *plan, long long frame) {
    return frame == plan->frames ? plan->seconds : (double)frame / plan->fps;
}

// range = FIRST | FIRST "-" | FIRST "-" LAST
static bool read_range(const char *text, long long range[2]) {
    char *end;
    range[0] = range[1] = strtoll(text, &end, 10);
    if (strcmp(end, "-") == 0) {
        range[1] = 0;
        return range[0] >= 1;
    }

    if (*end == '-')
        range[1] = strtoll(end + 1, &end, 10);
    return !*end && range[0] >= 1 && range[1] >= range[0];
}

// A sim can still show the frames within its last step. If there are several to a step, it is not
// known which of them were written, so all are.
static int choose_frames(schedule *plan, const run_options *options, const session *s) {
    double step_rate = mote_effect_describe(s->effect)->step_rate;
    double now = mote_sim_time(s->sim);
    if (now > plan->seconds + STEP_TOLERANCE / step_rate)
        return fail("the snapshot is at %g s, and the run ends at %g s; give --seconds", now,
                    plan->seconds);

    double frames = (double)plan->frames;
    double earliest =
        fmin(fmax(floor((now - (1 - STEP_TOLERANCE) / step_rate) * plan->fps) + 1, 1), frames);
    double next = fmin(floor((now + STEP_TOLERANCE / step_rate) * plan->fps) + 1, frames);
    plan->start = (long long)earliest;
    plan->first =
        options->frames ? options->range[0] : (long long)(plan->fps > step_rate ? earliest : next);
    plan->last = options->range[1] ? options->range[1] : plan->frames;

    if (plan->first > plan->frames || plan->last > plan->frames)
        return fail("--frames %s: the run has only %lld", options->frames, plan->frames);
    if (plan->first < plan->start)
        return fail("--frames %s: the snapshot is at %g s, and its first frame is %lld",
                    options->frames, now, plan->start);
    return EXIT_OK;
}

static int report_losses(const session *s) {
    for (int i = 0; mote_effect_system(s->effect, i); i++) {
        const char *name = mote_effect_system(s->effect, i)->name;
        mote_points totals = {0};
        if (s->gl && read_gpu_totals(s, name, &totals) != EXIT_OK)
            return EXIT_FAILED;

        const mote_points *points = s->gl ? &totals : mote_sim_points(s->sim, name);
        bool is_grid = mote_effect_system(s->effect, i)->grid;
        if (points->non_finite > 0)
            print_cli_warning("%" PRIu64 " %s of \"%s\" became infinite or NaN, and were %s",
                              points->non_finite, is_grid ? "values" : "points", name,
                              is_grid ? "set to 0" : "removed");
        if (points->saturated > 0)
            print_cli_warning("%" PRIu64 " values that \"%s\" scattered or measured saturated",
                              points->saturated, name);
        if (points->relocated > 0)
            print_cli_warning("%" PRIu64
                              " agents of \"%s\" were in a wall or off the map, and moved "
                              "to the nearest free cell",
                              points->relocated, name);
        if (points->dropped > 0)
            print_cli_warning("%" PRIu64 " births of \"%s\" were dropped, as it was full",
                              points->dropped, name);
    }
    return EXIT_OK;
}

// Draws the moments up to a frame that no file gets, but whose trails a later picture shows.
static bool lead_up(const session *s, const output_set *outputs, const schedule *plan,
                    long long frame, mote_error *error) {
    double memory = mote_effect_describe(s->effect)->trail_seconds;
    if (memory == 0 || !draws_frame(outputs, true))
        return true;

    long long first_drawn = draws_frame(outputs, false) ? plan->first : plan->last;
    double earliest = frame_time(plan, first_drawn) - memory;
    if (frame == plan->start)
        earliest = fmax(earliest, mote_sim_time(s->sim));

    double from = (double)(frame - 1) / plan->fps, to = frame_time(plan, frame);
    int moments = (int)fmax(ceil((to - from) * LEAST_TRAIL_RATE - STEP_TOLERANCE), 1);
    for (int i = frame != plan->start; i < moments + (frame < first_drawn); i++) {
        double time = i == moments ? to : from + (to - from) * i / moments;
        if (time >= earliest && !(mote_sim_seek(s->sim, time, error) &&
                                  paint_trails(&outputs->renderer, s->sim, error)))
            return false;
    }
    return true;
}

// A run that is told to stop first saves its checkpoint, after the frame that goes with it.
static int play_frame(const session *s, output_set *outputs, const schedule *plan,
                      long long frame) {
    mote_error error;
    if (!lead_up(s, outputs, plan, frame, &error) ||
        !mote_sim_seek(s->sim, frame_time(plan, frame), &error))
        return report(&error);

    bool is_last = frame == plan->last;
    if (frame >= plan->first && start_frame(outputs, s, is_last) != EXIT_OK)
        return EXIT_FAILED;

    // GPU errors show only after a sync, and a failed frame must not be written.
    if (s->gl && finish_on_gpu(s) != EXIT_OK)
        return EXIT_FAILED;

    bool stops = mote_os_was_interrupted();
    bool saves = outputs->checkpoint.path != NULL;
    bool is_written = frame >= plan->first && (saves || !stops);
    int status = is_written ? write_frame(outputs, s, frame, is_last) : EXIT_OK;

    bool is_due = is_last || (is_written && plan->every > 0 && frame % plan->every == 0);
    if (status == EXIT_OK && saves && (is_due || stops))
        status = write_checkpoint(outputs, s, frame);
    if (status == EXIT_OK && stops)
        return fail("stopped at frame %lld of %lld", frame, plan->frames);
    return status;
}

static int play(const session *s, output_set *outputs, const schedule *plan) {
    if (outputs->checkpoint.path)
        await_checkpoint();

    double start = mote_os_seconds();
    for (long long frame = plan->start; frame <= plan->last; frame++) {
        int status = play_frame(s, outputs, plan, frame);
        if (status != EXIT_OK)
            return status;
        show_progress(frame - plan->start + 1, plan->last - plan->start + 1,
                      mote_os_seconds() - start);
    }

    int status = finish_outputs(outputs);
    clear_progress();
    return report_losses(s) == EXIT_OK ? status : EXIT_FAILED;
}

// A long run should not end by finding that its sim has no snapshots.
static int check_can_save(const session *s) {
    if (mote_sim_snapshot_limit(s->sim) > 0)
        return EXIT_OK;

    mote_error error;
    char none;
    mote_sim_save(s->sim, &none, 0, &error);
    return report(&error);
}

static int run(const run_options *options, session *s, output_set *outputs) {
    int status = plan_outputs(outputs, &options->outputs, &options->systems, options->tool);
    if (status == EXIT_OK && options->attribute)
        status = plan_attribute(outputs, options->attribute);
    if (status == EXIT_OK && options->sheet[0])
        status = plan_sheet(outputs, options->sheet, options->size);
    if (status == EXIT_OK && options->passes)
        status = plan_passes(outputs, options->passes);
    if (status == EXIT_OK && options->checkpoint)
        status = plan_checkpoint(outputs, options->checkpoint);

    scene_options scene = options->scene;
    scene.tracks_motion = needs_motion(outputs);
    if (status == EXIT_OK)
        status = open_scene(s, &scene);
    if (status != EXIT_OK)
        return status;

    schedule plan = plan_frames(options, mote_effect_describe(s->effect));
    if (options->sheet[0] && plan.seconds == 0)
        return misuse("--sheet needs a run of at least one step");

    status = open_sim(s, &options->scene, plan.interpolates);
    if (status == EXIT_OK && options->checkpoint)
        status = check_can_save(s);
    if (status == EXIT_OK && options->resume)
        status = resume(s, options->resume, &options->scene.settings);
    if (status == EXIT_OK)
        status = choose_frames(&plan, options, s);
    if (status == EXIT_OK)
        status = check_outputs(outputs, s, options->resume, plan.first, plan.last);
    if (status == EXIT_OK)
        status = open_outputs(outputs, s, options->size, plan.fps, plan.seconds,
                              options->frames != NULL);
    if (status == EXIT_OK)
        status = play(s, outputs, &plan);

    if (status == EXIT_OK && options->hash)
        printf("%016" PRIx64 "\n", mote_sim_hash(s->sim));
    return status;
}

int run_command(const command *self, char **arguments) {
    run_options o = {
        .scene = SCENE_OPTIONS_DEFAULT, .steps = UNSET, .seconds = UNSET, .fps = UNSET};
    const option options[] = {
        {"-o", "FILE",
         ".mp4, .mov, .webm, .gif, .usda; .png, .exr, .csv, .ply, .geo, .pcache, .vf, .fga: the "
         "last frame, or %04d each",
         OPTION_TEXTS, &o.outputs, 0, 0},
        {"--steps", "N", "run exactly N steps; 0 gives the state at time 0", OPTION_INTEGER,
         &o.steps, 0, MAX_FRAMES},
        {"--seconds", "T", "run this long; default: the scene's `seconds`, or 5", OPTION_NUMBER,
         &o.seconds, 0, 1e9},
        {"--fps", "F", "frames a second; default: one for each step", OPTION_NUMBER, &o.fps, 0.01,
         1000},
        {"--frames", "A-B", "write only these frames, from 1, and stop there; also A, or A-",
         OPTION_TEXT, &o.frames, 0, 0},
        {"--checkpoint", "FILE", "save a .snap at the end, or when stopped; %04d is the frame",
         OPTION_TEXT, &o.checkpoint, 0, 0},
        {"--every", "N", "save the checkpoint at every Nth frame too", OPTION_INTEGER, &o.every, 1,
         MAX_FRAMES},
        {"--resume", "FILE", "go on from this snapshot", OPTION_TEXT, &o.resume, 0, 0},
        {"--size", "WxH", "of pictures; default: 1280x720", OPTION_SIZE, o.size, 1, 16384},
        {"--sheet", "CxR",
         "make a .png or .exr a flipbook of the run; --size is a frame's, or 256x256", OPTION_SIZE,
         o.sheet, 1, 256},
        {"--passes", "LIST", "in an .exr: none, or some of the default depth,normal,motion",
         OPTION_TEXT, &o.passes, 0, 0},
        {"--system", "NAME", "draw and export only this system; may be repeated", OPTION_TEXTS,
         &o.systems, 0, 0},
        {"--for", "TOOL", "export in the axes and units of blender, houdini, unity or unreal",
         OPTION_TEXT, &o.tool, 0, 0},
        {"--attribute", "NAME", "of the grid, for .vf or .fga; default: vel", OPTION_TEXT,
         &o.attribute, 0, 0},
        {"--hash", "", "print the final state's hash", OPTION_FLAG, &o.hash, 0, 0},
        SCENE_OPTIONS(o.scene),
        {0},
    };
    int status;
    if (!read_options(self, arguments, options, &o.scene.path, &status))
        return status;
    if (o.steps != UNSET && o.seconds != UNSET)
        return misuse("give --steps or --seconds, not both");
    if (o.frames && !read_range(o.frames, o.range))
        return misuse("--frames takes a range such as 1-100, 101- or 7, not \"%s\"", o.frames);
    if (o.every && !o.checkpoint)
        return misuse("--every needs a --checkpoint");
    if (o.resume && o.scene.seed != MOTE_SCENE_SEED)
        return misuse("a snapshot has its own seed, so give --seed or --resume, not both");
    if (o.sheet[0] && (o.fps != UNSET || o.frames || o.resume))
        return misuse("--sheet spreads its frames over the whole run, so it takes no --fps, "
                      "--frames or --resume");
    if (!o.size[0]) {
        o.size[0] = o.sheet[0] ? SHEET_FRAME_SIDE : 1280;
        o.size[1] = o.sheet[0] ? SHEET_FRAME_SIDE : 720;
    }

    output_set outputs = {0};
    session s = {.user = &outputs, .reading = note_input};
    status = run(&o, &s, &outputs);
    close_outputs(&outputs);
    close_session(&s);
    return status;
}
