// How both renderers show a crowd: its automatic camera, sprite size and exposure, and its map.
#pragma once

#include "render/settings.h"

// With more goals than this, each shows only in its own cells.
#define MAX_OUTLINED_GOALS 16

// In metres; 0 for a system that is no crowd.
float mote_agent_diameter(const mote_effect *effect, int system);

// The first system from `start` on that is a crowd, or -1.
int mote_find_crowd(const mote_effect *effect, int start);

// For a scene that gives no position: looks down on the whole map, where it lies now, and on
// those of later crowds in the same space.
void mote_frame_crowd(const mote_sim *sim, int system, float aspect, mote_camera *camera);
float mote_crowd_exposure(const mote_effect *effect, int system);

// The map of a local crowd moves with the sim, so this transforms the view into the sim's frame.
MOTE_PRIVATE_API view mote_view_of_map(view eye, const mote_sim *sim, int system);
