// Draws the game, straight from mote's columns.
#pragma once

#include "game.h"

#include <SDL.h>

#define PIXELS 20 // a metre

void draw_game(SDL_Renderer *renderer, const game *g);
