// Brings the sim to the time that is to be shown: forward by steps, and backward through a
// checkpoint or a restart.
#include "viewer.h"

#include <math.h>

// The steps of one frame may take this long, so that the window stays alive.
#define PLAYING_BUDGET 0.02
#define SEEKING_BUDGET 0.1
#define LONGEST_FRAME 0.1

// The fractions of wall-clock time that checkpoints may take. A GPU sim saves none while it plays,
// to avoid read-back.
#define PLAYING_SHARE 0.02
#define SEEKING_SHARE 0.2

// A frame within this fraction of a step's length counts as one step, or jitter would give frames
// of zero steps and of two.
#define NEARLY_A_STEP 0.12
#define ON_A_STEP 1e-6

// Each frame makes up this share of its distance from the sound, whose clock is the steadier.
#define SOUND_PULL 0.2

static double step_rate(const viewer *v) {
    return mote_effect_describe(v->scene.run.effect)->step_rate;
}

static double wanted_step(const viewer *v) {
    return ceil(v->timeline.time * step_rate(v) - ON_A_STEP);
}

static double steps_to_go(const viewer *v) {
    return wanted_step(v) - round(mote_sim_time(v->scene.run.sim) * step_rate(v));
}

void seek_to(viewer *v, double time) {
    v->timeline.time = fmax(round(time * step_rate(v)), 0) / step_rate(v);
    v->timeline.is_seeking = true;
}

void step_by(viewer *v, double steps) {
    v->timeline.is_playing = false;
    seek_to(v, v->timeline.time + steps / step_rate(v));
}

void toggle_pause(viewer *v) {
    v->timeline.is_playing = !v->timeline.is_playing;
    seek_to(v, mote_sim_time(v->scene.run.sim));
}

static void play(viewer *v, double elapsed) {
    timeline *clock = &v->timeline;
    bool is_a_step = fabs(elapsed * step_rate(v) - 1) < NEARLY_A_STEP;
    double before = clock->time;
    clock->time += is_a_step ? 1 / step_rate(v) : fmin(elapsed, LONGEST_FRAME);
    clock->time = fmax(clock->time + SOUND_PULL * sound_lead(v), before);
    if (clock->loops && clock->time > mote_effect_describe(v->scene.run.effect)->seconds)
        seek_to(v, 0);
}

static bool catch_up(viewer *v, double budget, mote_error *error) {
    mote_sim *sim = v->scene.run.sim;
    double end = mote_os_seconds() + budget;
    double share = v->timeline.is_seeking  ? SEEKING_SHARE
                   : wants_gpu(v->options) ? 0
                                           : PLAYING_SHARE;
    for (; steps_to_go(v) > 0 && mote_os_seconds() < end; v->stats.steps++) {
        save_checkpoint(&v->scene.history, sim, share);
        if (!v->timeline.is_seeking)
            record_step(&v->take, v->scene.run.effect, sim);
        if (!mote_sim_step(sim, error))
            return false;
    }
    return steps_to_go(v) > 0 || mote_sim_seek(sim, v->timeline.time, error);
}

void advance_timeline(viewer *v, double elapsed) {
    timeline *clock = &v->timeline;
    if (v->needs_replay && v->input.drag != DRAG_CONTROL) {
        v->needs_replay = false;
        if (!clock->is_playing && restart_sim(v))
            seek_to(v, clock->time);
    }

    if (clock->is_playing && !clock->is_seeking && v->input.drag != DRAG_SCRUB)
        play(v, elapsed);
    else if (!clock->is_seeking)
        return;

    // A snapshot lacks the values that only drawing reads.
    if (steps_to_go(v) != 0 && clock->is_seeking &&
        restore_checkpoint(&v->scene.history, v->scene.run.sim,
                           (wanted_step(v) + ON_A_STEP) / step_rate(v)))
        apply_controls(&v->scene.controls, v->scene.run.sim);

    mote_error error;
    bool works = steps_to_go(v) >= 0 || restart_sim(v);
    if (works && !catch_up(v, clock->is_seeking ? SEEKING_BUDGET : PLAYING_BUDGET, &error)) {
        show_error(v, &error);
        works = false;
    }

    // A scene too heavy for real time plays in slow motion.
    clock->is_playing &= works;
    clock->is_seeking &= works && steps_to_go(v) > 0;
    if (!clock->is_seeking && steps_to_go(v) != 0)
        clock->time = mote_sim_time(v->scene.run.sim);

    clock->length = fmax(clock->length, clock->time);
    v->scene.image.is_current = false;
    v->needs_painting = true;
}
