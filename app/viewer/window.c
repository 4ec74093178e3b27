// Opens the window, on SDL's software renderer or its GL one.
#include "window.h"

#include <string.h>

#define SMALLEST_WIDTH 320
#define SMALLEST_HEIGHT 180

// With no display SDL falls back on one of these, whose windows nobody can see.
static bool is_invisible(const char *driver) {
    return strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0 ||
           strcmp(driver, "evdev") == 0;
}

int start_video(void) {
    SDL_SetMainReady();
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");

    // Else the software renderer's pixels may go through a GL that is itself software.
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");

    if (SDL_Init(SDL_INIT_VIDEO) == 0 && !is_invisible(SDL_GetCurrentVideoDriver()))
        return EXIT_OK;
    return fail("there is no display to open a window on; `mote run SCENE -o FILE.mp4` needs none");
}

bool fail_in_sdl(mote_error *error, const char *action) {
    *error = (mote_error){.status = MOTE_ERROR_SYSTEM};
    snprintf(error->message, sizeof error->message, "cannot %s: %s", action, SDL_GetError());
    return false;
}

// SDL falls back on another renderer where the one that it is asked for fails.
static bool has_renderer(const window *w, const char *name) {
    SDL_RendererInfo info;
    if (!w->renderer || SDL_GetRendererInfo(w->renderer, &info) != 0)
        return false;
    return strcmp(info.name, name) == 0 || SDL_SetError("SDL has no %s renderer here", name) == 0;
}

bool open_window(window *w, const int size[2], bool uses_gl, mote_error *error) {
    const char *renderer = uses_gl ? "opengl" : "software";
    uint32_t flags = SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    SDL_SetHintWithPriority(SDL_HINT_RENDER_DRIVER, renderer, SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");

    w->handle = SDL_CreateWindow("mote", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size[0],
                                 size[1], flags | (uses_gl ? SDL_WINDOW_OPENGL : 0));
    w->renderer = w->handle
                      ? SDL_CreateRenderer(w->handle, -1, uses_gl ? SDL_RENDERER_PRESENTVSYNC : 0)
                      : NULL;
    if (!has_renderer(w, renderer))
        return fail_in_sdl(error, uses_gl ? "open a window with OpenGL" : "open a window");

    w->uses_gl = uses_gl;
    SDL_SetWindowMinimumSize(w->handle, SMALLEST_WIDTH, SMALLEST_HEIGHT);
    SDL_SetRenderDrawBlendMode(w->renderer, SDL_BLENDMODE_BLEND);
    measure_window(w);
    return w->atlas || fail_in_sdl(error, "make the font");
}

void close_window(window *w) {
    if (w->renderer)
        SDL_DestroyRenderer(w->renderer);
    if (w->handle)
        SDL_DestroyWindow(w->handle);
    *w = (window){0};
}

bool measure_window(window *w) {
    window was = *w;
    SDL_GetWindowSize(w->handle, &w->units.x, &w->units.y);
    SDL_GetRendererOutputSize(w->renderer, &w->pixels.x, &w->pixels.y);
    w->density = SDL_max((w->pixels.x + w->units.x / 2) / w->units.x, 1);
    w->width = SDL_max(w->pixels.x / w->density, 1);
    w->height = SDL_max(w->pixels.y / w->density, 1);

    if (w->density != was.density)
        make_atlas(w);
    return w->width != was.width || w->height != was.height || w->density != was.density;
}

SDL_Point point_of_event(const window *w, int x, int y) {
    return (SDL_Point){x * w->width / w->units.x, y * w->height / w->units.y};
}
