// Horde: a small game on mote and SDL2. WASD walks, the mouse aims and fires, space blasts, and R
// starts again.
//
//     horde                        play
//     horde --demo STEPS [FILE]    let it play itself, and save the last frame as a BMP
#include "draw.h"

#include <mote/math/clock.h>

#include <stdio.h>
#include <stdlib.h>

#define WIDTH (COLUMNS * PIXELS)
#define HEIGHT (ROWS * PIXELS)

static controls read_controls(void) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    mote_vec2 walk = mote_vec2_make((float)(keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A]),
                                    (float)(keys[SDL_SCANCODE_S] - keys[SDL_SCANCODE_W]));
    int x, y;
    Uint32 buttons = SDL_GetMouseState(&x, &y);
    return (controls){.walk = mote_vec2_normalize(walk),
                      .aim = mote_vec2_make((float)x / PIXELS, (float)y / PIXELS),
                      .fires = buttons & SDL_BUTTON_LMASK,
                      .blasts = keys[SDL_SCANCODE_SPACE]};
}

static void show(SDL_Window *window, SDL_Renderer *renderer, const game *g) {
    char title[64];
    snprintf(title, sizeof title, "Horde: %d kills%s", g->kills,
             g->health > 0 ? "" : ". R starts again");
    SDL_SetWindowTitle(window, title);
    draw_game(renderer, g);
    SDL_RenderPresent(renderer);
}

static bool play(SDL_Window *window, SDL_Renderer *renderer, mote_context *context, game *g,
                 mote_error *error) {
    mote_clock clock = mote_clock_make(STEP, 4);
    for (Uint64 last = SDL_GetTicks64();;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
            if (event.type == SDL_QUIT || key == SDLK_ESCAPE)
                return true;
            if (key != SDLK_r)
                continue;

            game_close(g);
            if (!game_open(g, context, error))
                return false;
        }

        Uint64 now = SDL_GetTicks64();
        for (int due = mote_clock_advance(&clock, (double)(now - last) / 1000); due > 0; due--)
            if (!game_step(g, read_controls(), error))
                return false;
        last = now;
        show(window, renderer, g);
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

static bool run_demo(SDL_Renderer *renderer, game *g, long steps, const char *path,
                     mote_error *error) {
    while (g->steps < steps)
        if (!game_step(g, game_autopilot(g), error))
            return false;

    draw_game(renderer, g);
    return !path || save_picture(renderer, path);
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

    static game g;
    mote_context *context = mote_context_create(NULL, &error);
    bool ok =
        context && game_open(&g, context, &error) &&
        (is_demo ? run_demo(renderer, &g, strtol(arguments[2], NULL, 10), arguments[3], &error)
                 : play(window, renderer, context, &g, &error));
    if (ok)
        printf("%d kills, %d agents left, %d sparks in the air\n", g.kills,
               mote_crowd_look(g.horde)->count, mote_sim_points(g.sparks.sim, NULL)->count);

    int status = ok ? 0 : fail(&error);
    game_close(&g);
    mote_context_destroy(context);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return status;
}
