// A shot: all that decides how a sim looks, with nothing left automatic.
#pragma once

#include "effect/style.h"
#include "mote/drawing.h"
#include "render/camera/view.h"
#include "render/tone_settings.h"

// One entry of a system's `draw`.
typedef struct layer {
    int system;
    const point_style *look; // NULL where it stands for the system's lines and surfaces
    bool automatic;          // the scene gave no size
    float size;              // a diameter or a width, in metres
    float tint[3];           // with the look's alpha and the metered exposure multiplied in
} layer;

typedef struct render_settings {
    LIST(layer) layers;
    mote_camera camera; // in the middle of the run, before any orbit or following
    grade style;
    int only;  // the one system to draw, or -1
    int crowd; // the system whose map is drawn, or -1
} render_settings;

// Takes what the scene says, and chooses the rest from a pre-run. The layers go into `memory`.
bool mote_choose_render_settings(arena *memory, const mote_sim *sim, const mote_drawing_desc *desc,
                                 render_settings *plan, mote_error *error);

static inline mote_vec3 vec3_of(const float values[3]) {
    return mote_vec3_make(values[0], values[1], values[2]);
}
