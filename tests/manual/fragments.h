// The manual's blocks of C, as extract.awk lists them, and what each finds ready.
#pragma once

#include "mote/sim.h"

typedef struct fragment {
    const char *place; // "docs/page.md:line"
    int (*run)(void);  // 0 if it went well
} fragment;

extern const fragment fragments[];

extern mote_error error;
extern mote_context *context;
extern mote_effect *effect;
extern mote_sim *sim;

// Makes an OpenGL 4.3 context current, if there is one to be had.
bool open_window(void);
