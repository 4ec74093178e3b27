// Carries scenes to a platform that has only the core, and so can read neither YAML nor meshes.
//
// A tape holds each scene's tree, and then the files that it names, already parsed, in the order in
// which the compiler asked for them. The same code records and plays, so the two cannot disagree.
#pragma once

#include "effect/effect.h"

#include <stdio.h>

// Records if there are `files` to read, and otherwise plays.
void tape_start(FILE *stream, const asset_reader *files);

// Records a scene, or plays the next one if `scene` is NULL, and compiles it. The effect takes over
// `memory`, where `*name` then lives.
mote_effect *tape_compile(mote_context *context, arena *memory, node *scene, const char **name);
