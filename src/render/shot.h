// A shot: all that decides how a sim looks, with nothing left automatic.
#pragma once

#include "base/memory.h"
#include "mote/render.h"
#include "render/develop.h"
#include "render/sprites.h"

// One entry of a system's `draw`.
typedef struct layer {
    int system;
    bool automatic; // the scene gave no size
    float size;     // the diameter, in metres
    float tint[3];
    bool is_solid; // it stands for the system's lines and surfaces: framed, but with no sprites
} layer;

typedef struct shot {
    LIST(layer) layers;
    mote_camera camera;
    grade style;
    int crowd; // the system whose map is drawn, or -1
} shot;

// Takes what the scene says, and chooses the rest from a pre-run. The layers go into `memory`.
bool mote_plan_shot(arena *memory, const mote_sim *sim, const mote_renderer_desc *desc, shot *plan,
                    mote_error *error);

// Good until the sim moves on.
sprite_set mote_layer_sprites(const layer *part, const mote_sim *sim);
