// The private definition of mote_drawing.
#pragma once

#include "mote/render.h"
#include "render/geometry/draw_list.h"
#include "render/geometry/solids.h"
#include "render/lighting/lighting.h"

// The time over which points paint their trails, and `paint` as in frame_camera.
typedef struct trail_stroke {
    float seconds, paint;
} trail_stroke;

struct mote_drawing {
    arena memory; // holds the drawing itself
    const mote_effect *effect;
    render_settings settings;
    draw_list *draw_list;
    solids *opaque;
    lighting lights;
    struct solid_raster *raster; // for the shadows of solids on smoke; NULL if there are none
    mote_geometry frame;
    bool has_liquid;
    bool is_sharp;       // it has no motion blur, whatever the scene says
    frame_camera lens;   // that `frame` was built for
    trail_stroke stroke; // zeroed, unless a renderer wants strokes: see render/canvas.h

    // The rows that it has room for in each system, and how often it has made room. A renderer
    // resizes its own buffers when that number has changed.
    int *capacities;
    int resizes;
    bool is_short; // of the room that `capacities` asks for
};

static inline bool has_surfaces(const mote_drawing *drawing) {
    return drawing->frame.solid_count > 0 || drawing->settings.style.ground.is_shown ||
           drawing->has_liquid;
}

// Whether the picture is transparent and may hold something that hides the background. The light of
// that matter is then kept apart, so that its colour does not depend on its opacity.
static inline bool separates_matter(const mote_drawing *drawing) {
    return drawing->settings.tone.is_transparent &&
           (drawing->draw_list->is_sorted || has_surfaces(drawing));
}

// Says whether the next frame goes through the scene's tone curve. Grids' images undo only `film`.
static inline void set_tone_mapped(const mote_drawing *drawing, bool is_tone_mapped) {
    drawing->draw_list->grids.is_tone_mapped =
        is_tone_mapped && drawing->settings.tone.curve == TONE_FILM;
}

// What a renderer asks of its drawing.
static inline mote_drawing_desc drawing_desc_of(const mote_renderer_desc *desc) {
    return (mote_drawing_desc){.size = sizeof(mote_drawing_desc),
                               .aspect = (float)desc->width / (float)desc->height,
                               .seconds = desc->seconds,
                               .still = desc->still,
                               .system = desc->system,
                               .dots = true,
                               .systems = desc->systems,
                               .system_count = desc->system_count};
}

// As mote_drawing_create, for a renderer of mote's own. A host gets a liquid as sprites.
MOTE_PRIVATE_API mote_drawing *
mote_create_own_drawing(const mote_sim *sim, const mote_drawing_desc *desc, mote_error *error);

// A sharp copy, in which all solids are opaque and all else is cards. NULL if memory runs out.
mote_drawing *mote_copy_drawing_for_passes(const mote_drawing *model, const mote_sim *sim);

// The first part of mote_drawing_update: its checks, room for the sim, and then the camera, the
// lens and the light.
MOTE_PRIVATE_API bool mote_aim_drawing(mote_drawing *drawing, const mote_sim *sim,
                                       const mote_camera *camera, int height, mote_error *error);

// Gives its layers the sizes and colours that this sim has now. Aiming does so too.
void mote_restyle_drawing(mote_drawing *drawing, const mote_sim *sim);

// The second part, which any number of sims may follow the first with: solids and haze. False if
// memory runs out.
bool mote_update_drawn_solids(mote_drawing *drawing, const mote_sim *sim);
