// For libpng and libjpeg, which leave a failed call by longjmp. WebAssembly has no setjmp, so the
// npm package brings its own version of this function.
#pragma once

#include <setjmp.h>
#include <stdbool.h>

// Returns what `work` does, or false if it jumps to `escape`.
bool mote_run_escapable(jmp_buf escape, bool (*work)(void *job), void *job);
