// Draws the map that a crowd walks on, with its goals and overlays.
#pragma once

#include "effect/look.h"
#include "render/shot.h"

// If the shot shows a crowd, fills in what the scene leaves out of `look`: a view from above with
// row 0 at the top, and an exposure. Gives that crowd's system, or -1.
int mote_frame_crowd(const mote_effect *effect, int only, float aspect, scene_look *look);

// The size of an agent's sprite; 0 if the system is no crowd.
float mote_agent_diameter(const mote_effect *effect, int system);

// Adds the map's light to level 0, as it lies in the plane z = 0. Exposure does not change it.
void mote_draw_crowd_map(film *canvas, const shot *plan, const mote_sim *sim);
