// What the viewer holds, and its parts' calls on each other.
#pragma once

#include "history.h"
#include "knobs.h"
#include "picture.h"
#include "watch.h"

#define MARGIN 12
#define PADDING 10
#define NOTICE_SIZE 1024

// One version of the scene, running. Its session's context is the viewer's.
typedef struct take {
    session run;
    picture image;
    knob_set knobs;
    history past;
} take;

typedef struct timeline {
    double time;   // to show; the sim may need some frames to get there
    double length; // the scene's `seconds`, or the furthest that it has run
    bool is_playing;
    bool loops;
    bool is_seeking;
} timeline;

typedef enum drag_kind {
    DRAG_NONE,
    DRAG_ORBIT,
    DRAG_PAN,
    DRAG_POINT, // the scene's `mouse`
    DRAG_SCRUB,
    DRAG_KNOB,
} drag_kind;

// A component of a knob, its label, or the heading above it.
typedef struct knob_part {
    knob *of; // NULL for none
    int component;
} knob_part;

#define KNOB_LABEL (-1)
#define KNOB_HEADING (-2)

typedef struct input {
    SDL_Point pointer;
    bool is_shifted;
    drag_kind drag;
    int button; // that began the drag
    knob_part held;
    double held_value; // before rounding
} input;

#define MAX_FIGURES 40

// A line of the panel of figures.
typedef struct figure {
    char label[64];
    char value[32];
    uint32_t color;
} figure;

typedef struct figures {
    figure lines[MAX_FIGURES];
    int count;

    // Since they were last gathered.
    double since;
    int steps, pictures;
    double drawing_seconds;
} figures;

typedef struct viewer {
    const scene_options *options;
    const char *system; // the only one to draw, or NULL
    window screen;
    take now;
    watch files;
    timeline clock;
    input hand;
    figures sheet;

    mote_camera camera;
    bool has_own_camera; // else the scene's is in use
    bool has_new_values; // knobs have turned since the scene was loaded
    bool has_warned;     // the sim has, since then

    mote_error error; // shown until a reload succeeds
    char notice[NOTICE_SIZE];
    double notice_until;

    int scroll; // of the sliders
    bool shows_panels;
    bool shows_help;
    bool needs_painting;
    bool is_done;
} viewer;

// view.c

// Each shows in the window, and goes to standard error.
void notify(viewer *v, const char *format, ...) __attribute__((format(printf, 2, 3)));
void show_error(viewer *v, const mote_error *error);

// Only in the window.
void show_notice(viewer *v, const char *text);

// NULL for the scene's.
static inline const mote_camera *chosen_camera(const viewer *v) {
    return v->has_own_camera ? &v->camera : NULL;
}

// take.c

// The scene is loaded. Gives an exit status.
int begin_take(viewer *v);
void end_take(take *t);

// Loads the files again. If that fails, the take that is running goes on.
void reload(viewer *v);

// Goes back to time 0, with the knobs as they are.
bool restart_sim(viewer *v);

// After a warning, loads the scene with the knobs' values, which may give a full system more room.
void make_room(viewer *v);

// timeline.c

void go_to(viewer *v, double time);
void step_by(viewer *v, double steps);
void toggle_pause(viewer *v);
void move_timeline(viewer *v, double elapsed);

// input.c

void handle_event(viewer *v, const SDL_Event *event);

// The scene's `mouse`, or NULL.
const mote_live_parameter *mouse_parameter(const viewer *v);

// keys.c

typedef struct key_binding {
    SDL_Keycode keys[3];
    const char *label;
    const char *help;
    void (*act)(viewer *v);
} key_binding;

extern const key_binding key_bindings[]; // ends with a zeroed one

void press_key(viewer *v, const SDL_KeyboardEvent *key);

// sliders.c

SDL_Rect sliders_box(const viewer *v);
knob_part knob_at(const viewer *v, SDL_Point place);
int field_width(const knob *k);
void scroll_sliders(viewer *v, int points);
void paint_sliders(const viewer *v);

// panels.c

SDL_Rect timeline_box(const viewer *v);
SDL_Rect timeline_track(const viewer *v);
const char *scene_name(const viewer *v);
void paint_panels(const viewer *v);

// figures.c

// Sums up the time since the last call, which for a GPU sim means waiting for the device.
void gather_figures(viewer *v);
void paint_figures(const viewer *v);
