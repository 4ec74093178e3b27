// Draws the map that a crowd walks on, with its goals and overlays.
#pragma once

#include "render/settings.h"
#include "render/software/framebuffer.h"

// Draws the map behind what covers the framebuffer, which must have its `coverage` plane. The map
// lies in the system's plane z = 0, and exposure does not affect it.
void mote_draw_crowd_map(hdr_framebuffer *framebuffer, const render_settings *settings,
                         const view *eye, const mote_sim *sim, int system);
