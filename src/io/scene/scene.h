// Loads scene files.
#pragma once

#include "effect/effect.h"
#include "mote/scene.h"

extern const asset_reader mote_file_assets;

// mote_effect_load, with the choice of leaving operators unfused so that tests can compare.
mote_effect *mote_load_scene(mote_context *context, const char *path, const mote_scene_desc *desc,
                             bool fuse, mote_error *error);
