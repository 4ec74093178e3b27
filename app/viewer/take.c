// Loads versions of the scene, and changes over to one only when all of it works.
#include "viewer.h"

#include "mote/profile.h"

// From this rate up, a frame shows whole steps.
#define SMOOTH_STEP_RATE 50

static bool out_of_memory(mote_error *error) {
    *error = (mote_error){.status = MOTE_ERROR_MEMORY, .message = "out of memory"};
    return false;
}

static bool start_sim(session *run, const scene_options *options, mote_error *error) {
    bool interpolate = mote_effect_describe(run->effect)->step_rate < SMOOTH_STEP_RATE;
    if (!create_sim(run, options, interpolate, error))
        return false;

    mote_sim_profile(run->sim, clock_seconds, NULL);
    return true;
}

static bool start(take *t, const scene_options *options, mote_error *error) {
    return start_sim(&t->run, options, error) &&
           (read_knobs(&t->knobs, t->run.effect, t->run.sim) || out_of_memory(error));
}

int begin_take(viewer *v) {
    take *t = &v->now;
    mote_error error;
    bool began = start(t, v->options, &error) &&
                 open_picture(&t->image, &v->screen, &t->run, v->system, &error);
    return began ? EXIT_OK : report(&error);
}

void end_take(take *t) {
    close_picture(&t->image);
    forget_history(&t->past);
    release_knobs(&t->knobs);
    close_scene(&t->run);
}

static take empty_take(const viewer *v) {
    take empty = {.run = v->now.run};
    empty.run.effect = NULL;
    empty.run.sim = NULL;
    return empty;
}

// A value that is part of the scene counts toward its capacity, and places the points of time 0. If
// the scene will not have it, as a wind that lacks a drag, the take stays as it is.
static void load_with_knobs(const viewer *v, take *t) {
    scene_options options = *v->options;
    text_list *list = &options.settings;
    char texts[MAX_REPEATS][SETTING_SIZE];
    for (int i = 0; i < t->knobs.count && list->count < MAX_REPEATS; i++) {
        if (!is_turned(&t->knobs.items[i]))
            continue;
        format_setting(&t->knobs.items[i], texts[list->count]);
        list->items[list->count] = texts[list->count];
        list->count++;
    }

    mote_error error;
    take other = empty_take(v);
    if (list->count > v->options->settings.count && load_scene(&other.run, &options, &error) &&
        start(&other, &options, &error)) {
        take plain = *t;
        keep_written_values(&other.knobs, &plain.knobs);
        *t = other;
        other = plain;
    }
    end_take(&other);
}

static bool load(const viewer *v, take *t, mote_error *error) {
    if (!load_scene(&t->run, v->options, error) || !start(t, v->options, error))
        return false;

    keep_turned_values(&t->knobs, &v->now.knobs);
    load_with_knobs(v, t);
    apply_knobs(&t->knobs, t->run.sim);
    return open_picture(&t->image, &v->screen, &t->run, v->system, error);
}

static bool keep_mouse(const viewer *v, mote_sim *next) {
    const mote_live_parameter *mouse = mouse_parameter(v);
    float place[3];
    return mouse && mote_sim_get(v->now.run.sim, MOUSE_NAME, place, mouse->count, NULL) &&
           mote_sim_set(next, MOUSE_NAME, place, mouse->count, NULL);
}

// A loop that never ends compiles, and shows only when it runs.
static bool try_step(const viewer *v, const session *run, mote_error *error) {
    return mote_sim_step(run->sim, error) &&
           (!wants_gpu(v->options) || count_on_gpu(run, 0, error) >= 0);
}

// Gives the number of systems that kept their points, or -1.
static int change_take(viewer *v, bool keeps_points, mote_error *error) {
    take next = empty_take(v);
    int heirs = load(v, &next, error) ? 0 : -1;
    if (heirs == 0 && keeps_points) {
        bool has_mouse = keep_mouse(v, next.run.sim);
        heirs = mote_sim_inherit(next.run.sim, v->now.run.sim, error);
        next.past.has_strayed = heirs > 0 || has_mouse;
    }

    if (heirs >= 0 && keeps_points && v->clock.is_playing && !try_step(v, &next.run, error))
        heirs = -1;
    if (heirs < 0) {
        end_take(&next);
        return -1;
    }

    end_take(&v->now);
    v->now = next;
    v->has_new_values = v->has_warned = false;
    v->error.status = MOTE_OK;
    if (v->hand.drag == DRAG_KNOB)
        v->hand.drag = DRAG_NONE;
    scroll_sliders(v, 0);
    v->sheet.steps = 0;
    gather_figures(v);
    return heirs;
}

void reload(viewer *v) {
    mote_error error;
    int heirs = change_take(v, true, &error);
    if (heirs < 0) {
        show_error(v, &error);
        return;
    }

    const mote_effect_info *scene = mote_effect_describe(v->now.run.effect);
    v->clock.time = mote_sim_time(v->now.run.sim);
    v->clock.length = SDL_max(scene->seconds, v->clock.time);
    if (heirs == scene->system_count)
        notify(v, "Reloaded, with the same points");
    else if (heirs > 0)
        notify(v, "Reloaded; %d of %d systems kept their points", heirs, scene->system_count);
    else
        notify(v, "Reloaded, from the start");
}

// With broken files, the effect at hand has to do.
bool restart_sim(viewer *v) {
    mote_error error;
    if (v->has_new_values && v->error.status == MOTE_OK && change_take(v, false, &error) >= 0)
        return true;

    session fresh = v->now.run;
    if (!start_sim(&fresh, v->options, &error)) {
        show_error(v, &error);
        return false;
    }

    mote_sim_destroy(v->now.run.sim);
    v->now.run.sim = fresh.sim;
    v->now.past.has_strayed = false;
    v->sheet.steps = 0;
    apply_knobs(&v->now.knobs, fresh.sim);
    return true;
}

void make_room(viewer *v) {
    if (v->has_new_values && v->has_warned && v->hand.drag != DRAG_KNOB &&
        v->error.status == MOTE_OK && !v->clock.is_seeking)
        reload(v);
}
