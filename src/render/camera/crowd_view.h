// The automatic camera, sprite size and exposure of a scene with a crowd.
#pragma once

#include "render/settings.h"

// In metres; 0 for a system that is no crowd.
float mote_agent_diameter(const mote_effect *effect, int system);

// The first system that is a crowd, or -1. `only` is the one system to draw, or -1 for all.
int mote_find_crowd(const mote_effect *effect, int only);

// For a scene that gives no position: looks down on the whole map, where it lies now.
void mote_frame_crowd(const mote_sim *sim, int system, float aspect, mote_camera *camera);
float mote_crowd_exposure(const mote_effect *effect, int system);

// The map of a local crowd moves with the sim, so this transforms the view into the sim's frame.
MOTE_PRIVATE_API view mote_view_of_map(view eye, const mote_sim *sim, int system);
