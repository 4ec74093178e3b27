// The work of compiling one effect, which is counted so that no scene can make it endless.
//
// Each stage has limits of its own, but those multiply: passes by operators by systems, or tokens
// by the names that each is compared with. A count, unlike a clock, refuses the same scenes on
// every machine.
#pragma once

#include "base/error.h"

// Roughly in nanoseconds; higher for what also takes memory.
enum {
    EFFORT_VALUE = 1,      // that is copied
    EFFORT_COMPARISON = 5, // in a search
    EFFORT_BYTE = 20,      // of source
    EFFORT_NODE = 100,     // a token, a node of the syntax tree, or a name in scope
    EFFORT_INSTRUCTION = 1000,
    EFFORT_START = 20000, // of a text or a function
    MAX_EFFORT = 2000000000,
};

typedef struct effort {
    int64_t spent; // may be added to directly; the next mote_spend_effort checks it
    mote_error *error;
} effort;

// False, after reporting, if there is not that much left.
bool mote_spend_effort(effort *total, int64_t amount, source_location where);
