// The viewer's state, and the functions that its files share.
#pragma once

#include "controls.h"
#include "history.h"
#include "mote/sound.h"
#include "picture.h"
#include "recording.h"
#include "watch.h"

#define MARGIN 12
#define PADDING 10
#define NOTICE_SIZE 1024

// The scene's file, which plays; or else the microphone.
typedef struct scene_sound {
    SDL_AudioDeviceID device; // 0 for neither
    const mote_sound *file;
    int sent; // the file's frames that the device has been given
    mote_listener *listener;
} scene_sound;

typedef struct osc_input {
    const char *address;
    long long port;
    bool is_open;
    int socket;
    int complaints; // a bit for each that has been shown
} osc_input;

// One version of the scene, running. The session's context is shared by all versions.
typedef struct loaded_scene {
    session run;
    picture image;
    control_set controls;
    history history;
    scene_sound sound;
} loaded_scene;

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
    DRAG_CONTROL,
} drag_kind;

// What the pointer is over: a component of a control, its label, or the heading above it.
typedef struct control_hit {
    control *control; // NULL for none
    int component;
} control_hit;

#define CONTROL_LABEL (-1)
#define CONTROL_HEADING (-2)

typedef struct input {
    SDL_Point pointer;
    bool is_shifted;
    drag_kind drag;
    int button; // that began the drag
    control_hit held;
    double held_value; // before rounding
} input;

#define MAX_STATS_LINES 40

// A line of the statistics panel.
typedef struct stats_line {
    char label[64];
    char value[32];
    uint32_t color;
} stats_line;

typedef struct stats_panel {
    stats_line lines[MAX_STATS_LINES];
    int count;

    // Accumulated since the last update_stats.
    double since;
    int steps, pictures;
    double drawing_seconds;
} stats_panel;

typedef struct viewer {
    const scene_options *options;
    text_list systems; // to draw; if it is empty, all
    window screen;
    loaded_scene scene;
    watch files;
    timeline timeline;
    input input;
    stats_panel stats;
    osc_input osc;
    recording take;
    bool uses_microphone;

    mote_camera camera;
    bool has_user_camera; // else the scene's is in use
    bool has_new_values;  // controls have changed since the scene was loaded
    bool needs_replay;    // they have changed while it was paused
    bool has_warned;      // the sim has warned since the scene was loaded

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

// Each shows a message in the window, and prints it to standard error.
void notify(viewer *v, const char *format, ...) __attribute__((format(printf, 2, 3)));
void show_error(viewer *v, const mote_error *error);

// Only in the window.
void show_notice(viewer *v, const char *text);

// NULL if the scene's camera is in use.
static inline const mote_camera *chosen_camera(const viewer *v) {
    return v->has_user_camera ? &v->camera : NULL;
}

// loaded_scene.c

// Starts the scene, whose effect is already loaded. Returns an exit status.
int start_scene(viewer *v);
void unload_scene(loaded_scene *loaded);

// Loads the files again. If that fails, the current version keeps running.
void reload(viewer *v);

// Goes back to time 0, with the controls as they are.
bool restart_sim(viewer *v);

// After a warning, reloads with the controls' values, so that what is derived from them follows.
void reload_if_full(viewer *v);

// Gives the sim a control's values.
void apply_control(viewer *v, const control *c);

// sound.c

// For the scene that has just been loaded. A failure only gives a notice.
void open_sound(viewer *v);
void close_sound(loaded_scene *loaded);
void update_sound(viewer *v);

// The seconds by which the sound is ahead of the timeline; 0 if none is playing.
double sound_lead(const viewer *v);

// osc.c

// Listens if the scene has an OSC address, and otherwise stops.
void update_osc(viewer *v);
void receive_osc(viewer *v);
void close_osc(viewer *v);

// timeline.c

void seek_to(viewer *v, double time);
void step_by(viewer *v, double steps);
void toggle_pause(viewer *v);
void advance_timeline(viewer *v, double elapsed);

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

// flags.c

// Prints the flags that make `mote run` draw what the window shows.
void print_flags(viewer *v);

// Quotes the value for a POSIX shell, if needed. `count` is of the flags on the line so far.
void print_flag(const char *name, const char *value, int *count);

// sliders.c

SDL_Rect sliders_box(const viewer *v);
control_hit control_at(const viewer *v, SDL_Point position);
int field_width(const control *c);
void scroll_sliders(viewer *v, int points);
void paint_sliders(const viewer *v);

// panels.c

SDL_Rect timeline_box(const viewer *v);
SDL_Rect timeline_track(const viewer *v);
const char *scene_name(const viewer *v);
void paint_panels(const viewer *v);

// stats.c

// Updates the panel with the timings since the last call. For a GPU sim this waits for the GPU.
void update_stats(viewer *v);
void paint_stats(const viewer *v);
