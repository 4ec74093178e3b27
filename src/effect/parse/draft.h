// Turns a host's draft into a description.
#pragma once

#include "effect/parse/node.h"
#include "mote/draft.h"

// All of it lives in `memory`, which has an error. Its files lie beside `path`, which may be NULL.
MOTE_PRIVATE_API node *mote_describe_draft(arena *memory, const mote_draft *scene,
                                           const char *path);
