// A control for each live parameter of a sim: its value, its slider's range and its `--set` flag.
#pragma once

#include "mote/live.h"

#define MAX_COMPONENTS 4
#define SETTING_SIZE 512

// The scene's parameters that follow the mouse, and so have no controls.
#define MOUSE_NAME "mouse"
#define MOUSE_DOWN_NAME "mouse_down"

typedef struct control {
    const mote_live_parameter *parameter;
    int handle;
    double values[MAX_COMPONENTS];
    double defaults[MAX_COMPONENTS]; // as set by the scene and the command line
    double low, high;                // the slider's range, which a drag may exceed
    bool is_folded;                  // on an operator's first control: hides them all
} control;

typedef struct control_set {
    control *items;
    int count;
} control_set;

bool is_number_or_vector(const mote_live_parameter *parameter);

// Makes a control for each of those that the scene uses. False if memory runs out.
bool read_controls(control_set *set, const mote_effect *effect, const mote_sim *sim);
void release_controls(control_set *set);

// Copies each value that the user modified in `earlier`, unless the scene file has since changed
// that parameter.
void keep_modified_values(control_set *set, const control_set *earlier);

// For a scene that was loaded with the modified values of `plain` as flags: copies the controls of
// `plain`, so that those values still count as modified.
void keep_default_values(control_set *set, const control_set *plain);
void apply_controls(const control_set *set, mote_sim *sim);

// Rounds the value to a step that suits the slider's range, and clamps it to the parameter's
// limits.
void set_control_value(control *c, int component, double value);
void clamp_control_value(control *c, int component, double value);

// Makes the slider's range hold the values, with room to spare.
void fit_range(control *c);

bool is_modified(const control *c);
bool is_toggle(const control *c);
bool is_integer(const control *c);

// The length of the "system.operator" prefix of the name; 0 for a parameter of the scene itself.
int owner_length(const control *c);

// "name=value", as `--set` takes it.
void format_setting(const control *c, char text[SETTING_SIZE]);

// With the fewest digits, from six, that read back as the same float.
void append_float(char text[SETTING_SIZE], double value);
