// A sim's live parameters as things to turn: their values, their spans, and their `--set` flags.
#pragma once

#include "mote/live.h"

#define MAX_COMPONENTS 4
#define SETTING_SIZE 512

// The scene's own parameters that follow the mouse, and so have no knobs.
#define MOUSE_NAME "mouse"
#define MOUSE_DOWN_NAME "mouse_down"

typedef struct knob {
    const mote_live_parameter *parameter;
    int handle;
    double values[MAX_COMPONENTS];
    double written[MAX_COMPONENTS]; // by the scene and the command line
    double low, high;               // the span of its slider, which a drag may leave
    bool is_folded;                 // of an operator's first: its knobs are hidden
} knob;

typedef struct knob_set {
    knob *items;
    int count;
} knob_set;

// One for each scalar and vector. False if memory runs out.
bool read_knobs(knob_set *set, const mote_effect *effect, const mote_sim *sim);
void release_knobs(knob_set *set);

// Takes over each turned value, unless the scene has since been edited there.
void keep_turned_values(knob_set *set, const knob_set *earlier);

// For knobs of a scene that was loaded with the flags of `plain`.
void keep_written_values(knob_set *set, const knob_set *plain);
void apply_knobs(const knob_set *set, mote_sim *sim);

// Rounds the value to a step that suits the span, and holds it within the parameter's limits.
void turn_knob(knob *k, int component, double value);

// Makes the span hold the values, with room to spare.
void fit_span(knob *k);

bool is_turned(const knob *k);
bool is_switch(const knob *k);
bool is_whole(const knob *k);

// The length of "system.operator" in its name; 0 for one of the scene's own.
int owner_length(const knob *k);

// "name=value", as `--set` takes it.
void format_setting(const knob *k, char text[SETTING_SIZE]);
