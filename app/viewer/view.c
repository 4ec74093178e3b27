// `mote view`: plays a scene in a window, and follows the edits to its files.
#include "viewer.h"

#include <stdarg.h>
#include <string.h>

#define FRAME_SECONDS (1.0 / 60)
#define SHORTEST_FRAME (1.0 / 250) // with GL, which should wait for the display
#define WATCH_SECONDS 0.1
#define NOTICE_SECONDS 4
#define STATS_SECONDS 0.5

void show_notice(viewer *v, const char *text) {
    snprintf(v->notice, sizeof v->notice, "%s", text);
    v->notice_until = mote_os_seconds() + NOTICE_SECONDS;
    v->needs_painting = true;
}

void notify(viewer *v, const char *format, ...) {
    char text[NOTICE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    fprintf(stderr, "%s\n", text);
    show_notice(v, text);
}

void show_error(viewer *v, const mote_error *error) {
    report(error);
    v->error = *error;
    show_notice(v, "");
}

static void show_warning(void *user, const mote_error *warning) {
    viewer *v = user;
    report(warning);
    show_notice(v, warning->message);
    v->has_warned = true;
}

static void note_file(void *user, const char *path) {
    viewer *v = user;
    if (!watch_file(&v->files, path))
        notify(v, "There is no memory to watch %s", path);
}

static void set_title(const viewer *v) {
    char state[64] = "";
    if (!v->timeline.is_playing && !v->timeline.is_seeking)
        snprintf(state, sizeof state, ", paused at %.3f s", v->timeline.time);

    char title[512];
    snprintf(title, sizeof title, "%s%s%s - mote", scene_name(v), state,
             v->error.status != MOTE_OK ? ", with an error" : "");
    if (strcmp(title, SDL_GetWindowTitle(v->screen.handle)) != 0)
        SDL_SetWindowTitle(v->screen.handle, title);
}

static bool paint(viewer *v, mote_error *error) {
    double start = mote_os_seconds();
    bool is_new = !v->scene.image.is_current;
    if (!paint_picture(&v->scene.image, &v->screen, v->scene.run.sim, chosen_camera(v), error))
        return false;

    v->stats.pictures += is_new;
    v->stats.drawing_seconds += is_new ? mote_os_seconds() - start : 0;
    if (v->stats.count == 0 ||
        (is_new && (!v->timeline.is_playing || start > v->stats.since + STATS_SECONDS)))
        update_stats(v);

    paint_panels(v);
    SDL_RenderPresent(v->screen.renderer);
    set_title(v);
    v->needs_painting = false;
    return true;
}

// A paused viewer polls too. On X11, SDL_WaitEvent wakes itself by a message to the window over a
// second connection. If the event was Escape, the window may be destroyed before the server reads
// that message, and Xlib then ends the program with a BadWindow error.
static void poll_events(viewer *v, double frame_start) {
    bool waits_for_display = v->screen.uses_gl && v->timeline.is_playing;
    double rest =
        frame_start + (waits_for_display ? SHORTEST_FRAME : FRAME_SECONDS) - mote_os_seconds();
    if (rest > 0 && !v->timeline.is_seeking)
        SDL_Delay((uint32_t)(1000 * rest + 0.5));

    for (SDL_Event event; !v->is_done && SDL_PollEvent(&event);)
        handle_event(v, &event);
}

static int play(viewer *v) {
    v->timeline.length = mote_effect_describe(v->scene.run.effect)->seconds;
    SDL_ShowWindow(v->screen.handle);

    double last = mote_os_seconds();
    for (double next_poll = last; !v->is_done; poll_events(v, last)) {
        double now = mote_os_seconds();
        if (now >= next_poll) {
            next_poll = now + WATCH_SECONDS;
            if (files_were_saved(&v->files))
                reload(v);
            reload_if_full(v);
        }
        if (v->notice[0] && now > v->notice_until)
            show_notice(v, "");

        receive_osc(v);
        advance_timeline(v, now - last);
        update_sound(v);
        last = now;

        mote_error error;
        if (v->needs_painting && !paint(v, &error))
            return report(&error);
    }
    return EXIT_OK;
}

// With "auto", a CPU sim is drawn with GL unless that is a software GL, which is slower than the
// CPU renderer. A GPU sim is drawn on its own device, which is the window's GL if that can run it.
static int open_screen(viewer *v, const int size[2], const char *draw) {
    mote_error error;
    const session *run = &v->scene.run;
    bool is_auto = strcmp(draw, "auto") == 0, is_on_gpu = wants_gpu(v->options);
    if (strcmp(draw, "cpu") != 0 && strcmp(v->options->backend, "webgpu") != 0) {
        bool has_gl = open_gl_window(&v->screen, size, &v->scene.run, &error);
        if (!is_auto)
            return has_gl ? EXIT_OK : report(&error);
        if (has_gl && (is_on_gpu ? runs_sims(run) : !is_software_gl(run)))
            return EXIT_OK;

        close_gpu(&v->scene.run);
        close_window(&v->screen);
    }

    v->screen.shows_gpu = is_auto && is_on_gpu;
    return open_window(&v->screen, size, false, &error) ? EXIT_OK : report(&error);
}

static int view(viewer *v, const int size[2], const char *draw) {
    if (strcmp(draw, "auto") != 0 && strcmp(draw, "cpu") != 0 && strcmp(draw, "gl") != 0)
        return misuse("--draw takes cpu, gl or auto, not \"%s\"", draw);
    if (strcmp(draw, "gl") == 0 && strcmp(v->options->backend, "webgpu") == 0)
        return misuse("--backend webgpu draws with WebGPU, so leave out --draw gl");

    v->scene.run = (session){.user = v, .warn = show_warning, .reading = note_file};
    int status = open_scene(&v->scene.run, v->options);
    if (status == EXIT_OK)
        status = start_video();
    if (status == EXIT_OK)
        status = open_screen(v, size, draw);
    if (status == EXIT_OK)
        status = start_scene(v);
    return status == EXIT_OK ? play(v) : status;
}

int view_command(const command *self, char **arguments) {
    scene_options scene = SCENE_OPTIONS_DEFAULT;
    viewer v = {.options = &scene,
                .shows_panels = true,
                .needs_painting = true,
                .osc = {.address = "127.0.0.1", .port = 9000}};
    int size[2] = {1280, 720};
    bool is_paused = false;
    const char *draw = "auto";
    const option options[] = {
        {"--size", "WxH", "of the window; default: 1280x720", OPTION_SIZE, size, 180, 16384},
        {"--system", "NAME", "draw only this system; may be repeated", OPTION_TEXTS, &v.systems, 0,
         0},
        {"--draw", "WITH", "cpu or gl; default: gl on a real GPU, or where a GPU sim runs",
         OPTION_TEXT, &draw, 0, 0},
        {"--paused", "", "wait at time 0", OPTION_FLAG, &is_paused, 0, 0},
        {"--microphone", "", "listen to it, in place of the scene's sound", OPTION_FLAG,
         &v.uses_microphone, 0, 0},
        {"--osc-port", "N", "for a scene with OSC addresses; default: 9000", OPTION_INTEGER,
         &v.osc.port, 0, 65535},
        {"--osc-address", "IP", "to listen on; default: 127.0.0.1, this machine alone", OPTION_TEXT,
         &v.osc.address, 0, 0},
        {"--record", "FILE", "save how the parameters change, as CSV keys", OPTION_TEXT,
         &v.take.path, 0, 0},
        SCENE_OPTIONS(scene),
        {0},
    };
    int status;
    if (!read_options(self, arguments, options, &scene.path, &status))
        return status;

    if (v.uses_microphone && scene.settings.count == MAX_REPEATS)
        return misuse("--microphone counts as a --set, of which there can be %d", MAX_REPEATS);
    if (v.uses_microphone)
        scene.settings.items[scene.settings.count++] = "audio=live";
    if ((status = start_recording(&v.take)) != EXIT_OK)
        return status;

    v.timeline.is_playing = !is_paused;
    status = view(&v, size, draw);
    if (finish_recording(&v.take) != EXIT_OK)
        status = EXIT_FAILED;

    close_osc(&v);
    unload_scene(&v.scene);
    close_session(&v.scene.run);
    close_window(&v.screen);
    stop_watching(&v.files);
    SDL_Quit();
    return status;
}
