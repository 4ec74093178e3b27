// Writes what a renderer chose for a scene as settings, which give the same picture in any run.
#pragma once

#include "render/settings.h"

// Fills `settings->choices`. False if memory runs out.
bool mote_list_choices(arena *memory, const mote_effect *effect, render_settings *settings);
