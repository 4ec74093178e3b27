// Draws the map that a crowd walks on, with its goals and overlays.
#pragma once

#include "render/settings.h"
#include "render/software/framebuffer.h"

// Adds the map's light where the film has no cover. It lies in the system's z = 0, and exposure
// leaves it alone.
void mote_draw_crowd_map(hdr_framebuffer *canvas, const render_settings *plan, const view *eye,
                         const mote_sim *sim);
