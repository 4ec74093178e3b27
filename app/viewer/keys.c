// The keys, and what they do. The help panel lists the same table.
#include "viewer.h"

#include "mote/image_io.h"

#include <string.h>

static double stride(const viewer *v) {
    return v->input.is_shifted ? mote_effect_describe(v->scene.run.effect)->step_rate : 1;
}

static void step_forward(viewer *v) {
    step_by(v, stride(v));
}

static void step_back(viewer *v) {
    step_by(v, -stride(v));
}

static void restart(viewer *v) {
    if (restart_sim(v))
        seek_to(v, 0);
}

static void toggle_loop(viewer *v) {
    v->timeline.loops = !v->timeline.loops;
    show_notice(v, v->timeline.loops ? "Looping at the scene's end" : "Playing on past the end");
}

static void reset_camera(viewer *v) {
    v->has_user_camera = false;
    v->scene.image.is_current = false;
}

static void name_screenshot(const viewer *v, char *path, size_t size) {
    const char *name = scene_name(v);
    int stem = (int)(strrchr(name, '.') ? (size_t)(strrchr(name, '.') - name) : strlen(name));
    file_status taken;
    int number = 1;
    do
        snprintf(path, size, "%.*s-%03d.png", SDL_min(stem, 200), name, number++);
    while (mote_os_status(path, &taken) == 0);
}

static void save_screenshot(viewer *v) {
    char path[256];
    name_screenshot(v, path, sizeof path);

    mote_error error;
    const mote_image *image =
        capture_picture(&v->scene.image, &v->screen, v->scene.run.sim, chosen_camera(v), &error);
    if (image && mote_image_save(v->scene.run.context, image, path, &error))
        notify(v, "Saved %s", path);
    else
        notify(v, "No screenshot: %s", error.message);
}

static void toggle_panels(viewer *v) {
    v->shows_panels = !v->shows_panels;
    show_notice(v, "");
}

static void toggle_help(viewer *v) {
    v->shows_help = !v->shows_help;
}

static void close_help_or_quit(viewer *v) {
    v->is_done = !v->shows_help;
    v->shows_help = false;
}

const key_binding key_bindings[] = {
    {{SDLK_SPACE}, "Space", "Pause or play", toggle_pause},
    {{SDLK_RIGHT}, "Right", "A step on; with Shift, a second", step_forward},
    {{SDLK_LEFT}, "Left", "A step back; with Shift, a second", step_back},
    {{SDLK_r, SDLK_HOME}, "R", "Restart", restart},
    {{SDLK_l}, "L", "Loop at the scene's end", toggle_loop},
    {{SDLK_c}, "C", "Back to the scene's camera", reset_camera},
    {{SDLK_p}, "P", "Print the flags that give mote run this view", print_flags},
    {{SDLK_s}, "S", "Save a screenshot", save_screenshot},
    {{SDLK_TAB}, "Tab", "Hide or show the panels", toggle_panels},
    {{SDLK_h, SDLK_F1, SDLK_SLASH}, "H", "This help", toggle_help},
    {{SDLK_ESCAPE, SDLK_q}, "Esc", "Quit", close_help_or_quit},
    {{0}, NULL, NULL, NULL},
};

void press_key(viewer *v, const SDL_KeyboardEvent *key) {
    SDL_Keycode code = key->keysym.sym;
    bool repeats = code == SDLK_RIGHT || code == SDLK_LEFT;
    if (code == SDLK_UNKNOWN || (key->repeat && !repeats) ||
        key->keysym.mod & (KMOD_ALT | KMOD_GUI))
        return;

    for (const key_binding *each = key_bindings; each->label; each++)
        for (int i = 0; i < COUNT_OF(each->keys); i++)
            if (each->keys[i] == code)
                each->act(v);
}
