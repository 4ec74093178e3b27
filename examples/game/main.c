// Horde: a small game on mote and SDL2. Drag to select soldiers, right-click to send them, and
// press space to shell the spot under the mouse. F5 saves, and F9 goes back to that, or to the
// start.
//
//     horde                        play
//     horde --demo STEPS [FILE]    let it play itself, and save the last frame as a BMP
#include "draw.h"

#include <mote/math/clock.h>

#include <stdio.h>
#include <stdlib.h>

// In metres. It follows the events, as a quick drag may begin and end within one frame.
typedef struct mouse {
    mote_vec2 position, drag_start;
    bool is_dragging;
} mouse;

static mote_vec2 arena_point(int x, int y) {
    return mote_vec2_make(mote_clamp((float)x / PIXELS, 0, COLUMNS),
                          mote_clamp((float)y / PIXELS, 0, ROWS));
}

static bool handle(game *g, const SDL_Event *event, mouse *m, mote_error *error) {
    int pressed = event->type == SDL_MOUSEBUTTONDOWN ? event->button.button : 0;
    int released = event->type == SDL_MOUSEBUTTONUP ? event->button.button : 0;
    SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    if (event->type == SDL_MOUSEMOTION)
        m->position = arena_point(event->motion.x, event->motion.y);
    if (pressed || released)
        m->position = arena_point(event->button.x, event->button.y);

    if (pressed == SDL_BUTTON_LEFT)
        *m = (mouse){m->position, m->position, true};
    if (released == SDL_BUTTON_LEFT && m->is_dragging) {
        game_select(g, m->drag_start, m->position);
        m->is_dragging = false;
    }

    if (pressed == SDL_BUTTON_RIGHT)
        return game_send_selected(g, m->position, error);
    if (key == SDLK_SPACE)
        return game_fire_mortar(g, m->position, error);
    if (key == SDLK_F5)
        return game_save(g, error);
    return key != SDLK_F9 || game_load(g, error);
}

static bool show(SDL_Window *window, screen *s, const game *g, mouse m, mote_error *error) {
    char title[128];
    snprintf(title, sizeof title, "Horde: %d kills. %s", g->now.kills,
             game_beacon_health(g) > 0
                 ? "Drag to select, right-click to send, space to shell, F5 to save"
                 : "The beacon is lost: F9 goes back");
    SDL_SetWindowTitle(window, title);

    mote_vec2 low = mote_vec2_scale(mote_vec2_min(m.drag_start, m.position), PIXELS);
    mote_vec2 high = mote_vec2_scale(mote_vec2_max(m.drag_start, m.position), PIXELS);
    SDL_FRect box = {low.x, low.y, high.x - low.x, high.y - low.y};
    bool ok = draw_game(s, g, m.is_dragging ? &box : NULL, error);
    SDL_RenderPresent(s->renderer);
    return ok;
}

static bool play(SDL_Window *window, screen *s, game *g, mote_error *error) {
    mote_clock clock = mote_clock_make(STEP, 4);
    mouse m = {0};
    for (Uint64 last = SDL_GetTicks64();;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT)
                return true;
            if (!handle(g, &event, &m, error))
                return false;
        }

        Uint64 now = SDL_GetTicks64();
        double seconds = (double)(now - last) / 1000;
        last = now;
        for (int due = mote_clock_advance(&clock, seconds); due > 0; due--)
            if (game_beacon_health(g) > 0 && !game_step(g, error))
                return false;
        if (!mote_world_advance(g->effects->world, seconds, error) || !show(window, s, g, m, error))
            return false;
    }
}

static bool save_picture(SDL_Renderer *renderer, const char *path) {
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
    bool saved = picture &&
                 SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGB24, picture->pixels,
                                      picture->pitch) == 0 &&
                 SDL_SaveBMP(picture, path) == 0;
    SDL_FreeSurface(picture);
    return saved;
}

static bool run_demo(screen *s, game *g, long steps, const char *path, mote_error *error) {
    while (g->now.steps < steps)
        if (!game_autopilot(g, error) || !game_step(g, error) ||
            !mote_world_advance(g->effects->world, STEP, error))
            return false;
    return draw_game(s, g, NULL, error) && (!path || save_picture(s->renderer, path));
}

static int fail(const mote_error *error) {
    char text[MOTE_ERROR_TEXT_SIZE];
    fprintf(stderr, "horde: %s\n",
            error->status ? mote_error_format(error, text, sizeof text) : SDL_GetError());
    return 1;
}

int main(int count, char **arguments) {
    bool is_demo = (count == 3 || count == 4) && SDL_strcmp(arguments[1], "--demo") == 0;
    if (count > 1 && !is_demo) {
        fputs("usage: horde [--demo STEPS [FILE.bmp]]\n", stderr);
        return 2;
    }

    mote_error error = {0};
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0)
        return fail(&error);

    game g = {0};
    effects fx = {0};
    screen s = {.renderer = renderer};
    mote_context *context = mote_context_create(NULL, &error);
    bool ok = context && effects_open(&fx, context, &error) &&
              game_open(&g, context, &fx, &error) &&
              (is_demo ? run_demo(&s, &g, strtol(arguments[2], NULL, 10), arguments[3], &error)
                       : play(window, &s, &g, &error));
    if (ok)
        printf("%d kills, %d agents left, %d sparks, hash %016llx\n", g.now.kills, g.agents->count,
               s.quads, (unsigned long long)mote_crowd_hash(g.crowd));

    int status = ok ? 0 : fail(&error);
    game_close(&g);
    effects_close(&fx);
    mote_context_destroy(context);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return status;
}
