// An effect as a C file, which a game compiles in. `mote bake` writes one; see docs/native.md.
#ifndef MOTE_BAKED_H
#define MOTE_BAKED_H

#include "mote/effect.h"
#include "mote/kernel.h"

// What a baked file defines. Only `release` is the same in every release of mote.
typedef struct mote_baked {
    const char *release; // the MOTE_VERSION that baked it
    uint64_t format;
    const uint32_t *words;
    size_t word_count;
    mote_simd simd; // that the kernels were compiled for
    const mote_kernel *kernels;
} mote_baked;

// It reads no file. An effect that another release of mote baked is refused.
MOTE_API mote_effect *mote_effect_from_baked(mote_context *context, const mote_baked *baked,
                                             mote_error *error);

// Writes a file that defines `const mote_baked NAME`. This one is in libmote_io.
MOTE_API bool mote_effect_bake(const mote_effect *effect, const char *path, const char *name,
                               mote_error *error);

#endif
