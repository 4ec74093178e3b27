// The window, and the few shapes that its panels are made of. Coordinates are in points.
#pragma once

#include "cli.h"

#include <SDL.h>

#define LINE_HEIGHT 18

// 0xRRGGBBAA.
#define COLOR_TEXT 0xdfe3eeffu
#define COLOR_DIM 0x8b93abffu
#define COLOR_ACCENT 0xffb454ffu
#define COLOR_ERROR 0xff7a70ffu
#define COLOR_PANEL 0x12141ddcu
#define COLOR_FIELD 0xffffff12u
#define COLOR_FILL 0x7f9cff48u
#define COLOR_CHANGED 0xffb45458u

typedef struct window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *atlas; // the glyphs in a row, and then a disc for round corners
    int width, height;
    SDL_Point pixels; // the window's size in pixels
    SDL_Point units;  // and in the desktop's units, which are not points at a scale such as 150%
    int density;      // pixels to a point
    bool uses_gl;
    bool shows_gpu; // without GL: its pictures are drawn on the sim's GPU, and read back
} window;

// window.c

// Returns an exit status.
int start_video(void);

// With `uses_gl`, SDL's GL context is current from here on. Close it even after a failure.
bool open_window(window *w, const int size[2], bool uses_gl, mote_error *error);
void close_window(window *w);

// Reads the window's size, and returns whether it has changed.
bool measure_window(window *w);

// From the desktop's units.
SDL_Point point_of_event(const window *w, int x, int y);

// Fills `error` with "cannot ACTION" and SDL's reason. Returns false.
bool fail_in_sdl(mote_error *error, const char *action);

// paint.c

bool make_atlas(window *w);
void paint_box(const window *w, SDL_Rect box, uint32_t color);
void paint_round_box(const window *w, SDL_Rect box, uint32_t color);

// Paints one line, cut short with dots if it is wider than `max_width`. Returns the x where it
// ends.
int paint_text(const window *w, int x, int y, int max_width, uint32_t color, const char *text);

// Lines, broken at spaces to fit. Returns their height; a NULL `w` only measures that.
int paint_paragraph(const window *w, int x, int y, int max_width, uint32_t color, const char *text);
int text_width(const char *text);

// A character outside ASCII takes one cell, however many bytes it has.
const char *next_character(const char *at);
