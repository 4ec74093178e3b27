// Baked effects: an effect as a C file that a game compiles in. `mote bake` writes the file; see
// docs/native.md.
#ifndef MOTE_BAKED_H
#define MOTE_BAKED_H

#include "mote/effect.h"
#include "mote/kernel.h"

// The object that a baked file defines. Treat all fields but `release` as private.
typedef struct mote_baked {
    const char *release; // the MOTE_VERSION that baked it
    uint64_t format;
    const uint32_t *words;
    size_t word_count;
    mote_simd simd; // the instruction set that the kernels were compiled for
    const mote_kernel *kernels;
} mote_baked;

// Creates an effect from baked data, without reading any file. Fails if another release of mote
// baked the data. Free the result with mote_effect_destroy.
MOTE_API mote_effect *mote_effect_from_baked(mote_context *context, const mote_baked *baked,
                                             mote_error *error);

// Writes the effect to `path` as a C file that defines `const mote_baked NAME`. Part of libmote_io.
MOTE_API bool mote_effect_bake(const mote_effect *effect, const char *path, const char *name,
                               mote_error *error);

#endif
