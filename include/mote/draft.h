// Builds an effect in C, with no scene file and no YAML. A draft is a tree with the same maps,
// lists, keys and values as a scene file. It needs no `mote: 1` key.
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

// The root of a scene, or a map or list inside it. The root owns all of its maps and lists.
typedef struct mote_draft mote_draft;

// Creates the root of an empty scene.
MOTE_API mote_draft *mote_draft_create(mote_context *context, mote_error *error);

// Frees a root and everything in it. Does nothing if passed an inner map or list.
MOTE_API void mote_draft_destroy(mote_draft *scene);

// Each call below adds to the map `to` under `key`, or with a NULL key appends to the list `to`. It
// returns NULL or false if it fails or if `to` is NULL. You need not check: the scene remembers its
// first error, and mote_effect_create reports it.

// Adds an empty map or list and returns it. If `key` already holds one, returns that.
MOTE_API mote_draft *mote_draft_map(mote_draft *to, const char *key);
MOTE_API mote_draft *mote_draft_list(mote_draft *to, const char *key);

// Adds an operator to one of a system's lists, such as "emit" or "draw". Returns the map for the
// operator's parameters.
MOTE_API mote_draft *mote_draft_operator(mote_draft *system, const char *list, const char *name);

// Sets a number, or a list of numbers such as a vector or a linear colour, replacing any value
// under `key`.
MOTE_API bool mote_draft_number(mote_draft *to, const char *key, double value);
MOTE_API bool mote_draft_numbers(mote_draft *to, const char *key, const float *values, int count);

// Sets a string, which is copied: a name, a choice, "true" or "false", "#RRGGBB", an expression or
// a kernel's code.
MOTE_API bool mote_draft_text(mote_draft *to, const char *key, const char *text);

// Checks and compiles the scene into an effect. The draft can then be changed or destroyed. An
// error's `file` holds the path of the bad value, such as "systems.0.emit.0.point.rate". If the
// scene names files, pass it to mote_effect_load instead, as mote_scene_desc's `draft`.
MOTE_API mote_effect *mote_effect_create(const mote_draft *scene, mote_error *error);

#endif
