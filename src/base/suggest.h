// Finds the valid name nearest to a mistyped one.
#pragma once

#include "base/common.h"

// Start with {.wrong = name}, offer each valid name, then put the hint at the end of a message.
typedef struct suggestion {
    const char *wrong;
    const char *nearest;
    int distance;
    int offers;
    char choices[200];
    char hint[256];
} suggestion;

void mote_suggest(suggestion *search, const char *valid);

// `; did you mean "gravity"?` if a name is near, or else the choices if they are few, or else "".
const char *mote_suggestion_hint(suggestion *search);
