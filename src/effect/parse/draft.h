// Turns a host's draft into a description.
#pragma once

#include "effect/parse/node.h"
#include "mote/draft.h"

// The result lives in `memory`, which must have an error to report to. File names are relative to
// the folder of `path`, which may be NULL.
MOTE_PRIVATE_API node *mote_describe_draft(arena *memory, const mote_draft *scene,
                                           const char *path);
