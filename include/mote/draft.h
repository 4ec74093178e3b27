// Builds an effect in C, with no scene file and no YAML. A draft has the maps, lists, keys and
// values of a scene, and needs no `mote: 1`.
//
//     mote_draft *scene = mote_draft_create(context, &error);
//     mote_draft *sparks = mote_draft_map(mote_draft_list(scene, "systems"), NULL);
//     mote_draft_text(sparks, "name", "sparks");
//     mote_draft_number(mote_draft_operator(sparks, "emit", "point"), "rate", 2000);
//     mote_draft_operator(sparks, "forces", "gravity");
//     mote_effect *effect = mote_effect_create(scene, &error);
//     mote_draft_destroy(scene);
#ifndef MOTE_DRAFT_H
#define MOTE_DRAFT_H

#include "mote/effect.h"

// A whole scene, or one of its maps or lists. The parts live as long as the scene.
typedef struct mote_draft mote_draft;

MOTE_API mote_draft *mote_draft_create(mote_context *context, mote_error *error);

// Takes the scene. Given one of its parts, it does nothing.
MOTE_API void mote_draft_destroy(mote_draft *scene);

// Each of the calls below adds to a map under `key`, or with a NULL key to the end of a list. One
// that fails gives NULL or false, and so does one that is given NULL. There is no need to check
// them: the scene keeps its first failure, and mote_effect_create reports it.

// These give the map or the list that `key` already has, if it has one.
MOTE_API mote_draft *mote_draft_map(mote_draft *to, const char *key);
MOTE_API mote_draft *mote_draft_list(mote_draft *to, const char *key);

// Adds an operator to a system's list, such as "emit" or "draw", and gives its map of parameters.
MOTE_API mote_draft *mote_draft_operator(mote_draft *system, const char *list, const char *name);

// These replace what `key` had. The second makes a list, such as a vector or a linear colour.
MOTE_API bool mote_draft_number(mote_draft *to, const char *key, double value);
MOTE_API bool mote_draft_numbers(mote_draft *to, const char *key, const float *values, int count);

// A name, a choice, "true" or "false", "#RRGGBB", an expression or a kernel's code. It is copied.
MOTE_API bool mote_draft_text(mote_draft *to, const char *key, const char *text);

// Checks and compiles the scene, which can then be changed or destroyed. An error's `file` is the
// path to the fault, such as "systems.0.emit.0.point.rate". To name files, pass the draft to
// mote_effect_load instead, in its descriptor.
MOTE_API mote_effect *mote_effect_create(const mote_draft *scene, mote_error *error);

#endif
