// Loads and reloads the scene, and switches to a new version only when all of it works.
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

    mote_sim_profile(run->sim, mote_os_seconds, NULL);
    return true;
}

static bool start(loaded_scene *loaded, const scene_options *options, mote_error *error) {
    return start_sim(&loaded->run, options, error) &&
           (read_controls(&loaded->controls, loaded->run.effect, loaded->run.sim) ||
            out_of_memory(error));
}

int start_scene(viewer *v) {
    loaded_scene *loaded = &v->scene;
    mote_error error;
    bool began = start(loaded, v->options, &error) &&
                 open_picture(&loaded->image, &v->screen, &loaded->run, &v->systems, &error);
    if (!began)
        return report(&error);

    open_sound(v);
    update_osc(v);
    return EXIT_OK;
}

void unload_scene(loaded_scene *loaded) {
    close_sound(loaded);
    close_picture(&loaded->image);
    clear_history(&loaded->history);
    release_controls(&loaded->controls);
    close_scene(&loaded->run);
}

static loaded_scene empty_scene(const viewer *v) {
    loaded_scene empty = {.run = v->scene.run};
    empty.run.effect = NULL;
    empty.run.sim = NULL;
    return empty;
}

// Loads the scene again with the modified controls as `--set` flags, so that they affect capacities
// and the particles of time 0. If the scene refuses a value, such as a wind with no drag, `loaded`
// stays as it is.
static void load_with_controls(const viewer *v, loaded_scene *loaded) {
    scene_options options = *v->options;
    text_list *list = &options.settings;
    char texts[MAX_REPEATS][SETTING_SIZE];
    for (int i = 0; i < loaded->controls.count && list->count < MAX_REPEATS; i++) {
        if (!is_modified(&loaded->controls.items[i]))
            continue;
        format_setting(&loaded->controls.items[i], texts[list->count]);
        list->items[list->count] = texts[list->count];
        list->count++;
    }

    mote_error error;
    loaded_scene other = empty_scene(v);
    if (list->count > v->options->settings.count && load_scene(&other.run, &options, &error) &&
        start(&other, &options, &error)) {
        loaded_scene plain = *loaded;
        keep_default_values(&other.controls, &plain.controls);
        *loaded = other;
        other = plain;
    }
    unload_scene(&other);
}

static bool load(const viewer *v, loaded_scene *loaded, mote_error *error) {
    if (!load_scene(&loaded->run, v->options, error) || !start(loaded, v->options, error))
        return false;

    keep_modified_values(&loaded->controls, &v->scene.controls);
    load_with_controls(v, loaded);
    apply_controls(&loaded->controls, loaded->run.sim);
    return open_picture(&loaded->image, &v->screen, &loaded->run, &v->systems, error);
}

static bool keep_mouse(const viewer *v, mote_sim *next) {
    const mote_live_parameter *mouse = mouse_parameter(v);
    float position[3];
    return mouse && mote_sim_get(v->scene.run.sim, MOUSE_NAME, position, mouse->count, NULL) &&
           mote_sim_set(next, MOUSE_NAME, position, mouse->count, NULL);
}

// An endless loop compiles, and shows only when it runs.
static bool try_step(const viewer *v, const session *run, mote_error *error) {
    return mote_sim_step(run->sim, error) &&
           (!wants_gpu(v->options) || count_on_gpu(run, 0, error) >= 0);
}

// Returns the number of systems that kept their particles, or -1.
static int swap_scene(viewer *v, bool keeps_points, mote_error *error) {
    loaded_scene next = empty_scene(v);
    int kept_systems = load(v, &next, error) ? 0 : -1;
    if (kept_systems == 0 && keeps_points) {
        bool has_mouse = keep_mouse(v, next.run.sim);
        kept_systems = mote_sim_inherit(next.run.sim, v->scene.run.sim, error);
        next.history.has_diverged = kept_systems > 0 || has_mouse;
    }

    if (kept_systems >= 0 && keeps_points && v->timeline.is_playing &&
        !try_step(v, &next.run, error))
        kept_systems = -1;
    if (kept_systems < 0) {
        unload_scene(&next);
        return -1;
    }

    unload_scene(&v->scene);
    v->scene = next;
    open_sound(v);
    update_osc(v);
    v->has_new_values = v->has_warned = v->needs_replay = false;
    v->error.status = MOTE_OK;
    if (v->input.drag == DRAG_CONTROL)
        v->input.drag = DRAG_NONE;
    scroll_sliders(v, 0);
    v->stats.steps = 0;
    update_stats(v);
    return kept_systems;
}

// A paused scene runs again to the same time, or the edit would not show.
void reload(viewer *v) {
    mote_error error;
    int kept_systems = swap_scene(v, v->timeline.is_playing, &error);
    if (kept_systems < 0) {
        show_error(v, &error);
        return;
    }

    const mote_effect_info *scene = mote_effect_describe(v->scene.run.effect);
    if (v->timeline.is_playing)
        v->timeline.time = mote_sim_time(v->scene.run.sim);
    else
        seek_to(v, v->timeline.time);

    v->timeline.length = SDL_max(scene->seconds, v->timeline.time);
    if (kept_systems == scene->system_count)
        notify(v, "Reloaded, with the same points");
    else if (kept_systems > 0)
        notify(v, "Reloaded; %d of %d systems kept their points", kept_systems,
               scene->system_count);
    else
        notify(v, "Reloaded, from the start");
}

// If the files have errors, this restarts the effect that is already loaded.
bool restart_sim(viewer *v) {
    mote_error error;
    if (v->has_new_values && v->error.status == MOTE_OK && swap_scene(v, false, &error) >= 0)
        return true;

    session fresh = v->scene.run;
    if (!start_sim(&fresh, v->options, &error)) {
        show_error(v, &error);
        return false;
    }

    mote_sim_destroy(v->scene.run.sim);
    v->scene.run.sim = fresh.sim;
    v->scene.history.has_diverged = v->needs_replay = false;
    v->stats.steps = 0;
    apply_controls(&v->scene.controls, fresh.sim);
    return true;
}

void reload_if_full(viewer *v) {
    if (v->has_new_values && v->has_warned && v->input.drag != DRAG_CONTROL &&
        v->error.status == MOTE_OK && !v->timeline.is_seeking)
        reload(v);
}

void apply_control(viewer *v, const control *c) {
    mote_error error;
    if (!mote_sim_set_doubles(v->scene.run.sim, c->handle, c->values, c->parameter->count, &error))
        show_notice(v, error.message);
    v->scene.image.is_current = false;
    v->needs_painting = true;
    if (c->parameter->is_style)
        return;

    v->has_new_values = true;
    v->needs_replay = !v->timeline.is_playing;
    clear_history(&v->scene.history);
}
