// Parses YAML into a node tree.
#pragma once

#include "effect/parse/node.h"

// Reads the text from byte `start` on. NULL after reporting to the arena's error.
node *mote_read_yaml(arena *memory, const source *text, size_t start);
