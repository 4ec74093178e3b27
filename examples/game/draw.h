// Draws the game with SDL's renderer.
#pragma once

#include "game.h"

#include <SDL.h>

#define PIXELS 20 // a metre
#define WIDTH (COLUMNS * PIXELS)
#define HEIGHT (ROWS * PIXELS)
#define MAX_TEXTURES 16

// The renderer owns the textures, which are made on first use.
typedef struct screen {
    SDL_Renderer *renderer;
    SDL_Texture *ball;
    SDL_Texture *textures[MAX_TEXTURES]; // of the effects
    int quads;                           // that the effects had in the last frame
} screen;

// `selection` is in pixels, and may be NULL.
bool draw_game(screen *s, const game *g, const SDL_FRect *selection, mote_error *error);
