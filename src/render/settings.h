// Render settings: all that decides how a sim looks, with every automatic value resolved.
#pragma once

#include "effect/style.h"
#include "mote/drawing.h"
#include "render/camera/view.h"
#include "render/tone_settings.h"

// A trail fades by e to this power, to a twentieth, in `render.trails` seconds.
#define TRAIL_DECAY 3

// One entry of a system's `draw`, with a copy of its style that follows the sim.
typedef struct render_layer {
    int system;
    point_style *style; // NULL where it is a `grid`'s, or stands for lines and surfaces
    bool automatic;     // the scene gave no size
    float size;         // a diameter or a width, in metres
    float tint[3];      // with the style's alpha and the metered exposure multiplied in
    bool is_exposed;    // its tint has an automatic exposure
    bool is_dark;       // against a light background

    float size_gain, gain; // by which what is automatic multiplies the style's size and colour
    bool limits_alpha;     // the scene itself blends it by alpha

    grid_style *grid;
    bool
        has_backing; // an image that adds its light to a black solid, whose depth orders it exactly
    float range[2], extinction, glow; // as in that style
} render_layer;

static inline bool is_liquid(const render_layer *layer) {
    return layer->style && layer->style->kind == STYLE_LIQUID;
}

typedef struct render_settings {
    LIST(render_layer) layers;
    mote_camera camera; // in the middle of the run, before any orbit or following
    scene_style style;  // `render`, as it is in the latest frame
    tone_settings tone;
    const bool *is_drawn;       // for each system
    int crowd;                  // the first system that is a crowd, or -1
    LIST(int) maps;             // the crowds whose maps are drawn
    LIST(const char *) choices; // as mote_renderer_choice gives them
} render_settings;

// Takes what the scene specifies, and fits the rest to a pre-run. The layers are allocated in
// `memory`.
bool mote_choose_render_settings(arena *memory, const mote_sim *sim, const mote_drawing_desc *desc,
                                 render_settings *settings, mote_error *error);

// The copy has layers and styles of its own. False if memory runs out.
bool mote_copy_render_settings(arena *memory, const render_settings *from, render_settings *to);

// Brings all that the scene or the host may change up to date with the sim, but for the camera.
void mote_update_render_settings(render_settings *settings, const mote_sim *sim, double time);

static inline const char *choice_at(const render_settings *settings, int index) {
    return index >= 0 && index < settings->choices.count ? settings->choices.items[index] : NULL;
}

// Whether the scene states `trails`, which the host may then raise from 0.
static inline bool has_trails(const scene_style *style) {
    return is_stated(&style->values, offsetof(scene_style, trails));
}

void mote_liquid_to_sprites(render_layer *layer);

bool mote_has_own_color(const mote_effect *effect, int system);

static inline mote_vec3 vec3_of(const float values[3]) {
    return mote_vec3_make(values[0], values[1], values[2]);
}
