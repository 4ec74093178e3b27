// Starts a run from a snapshot.
#pragma once

#include "cli.h"

// The snapshot's constants stand, but for those that `settings` name. Gives an exit status.
int resume(const session *s, const char *path, const text_list *settings);
