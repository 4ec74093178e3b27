// Starts a run from a snapshot.
#pragma once

#include "cli.h"

// The snapshot's constants win, except those that `settings` name. Returns an exit status.
int resume(const session *s, const char *path, const text_list *settings);
