// One target for each parser. A target takes any bytes, and aborts if the library breaks an
// invariant.
#pragma once

#include "sandbox.h"

#define FUZZ_MEMORY ((size_t)32 << 20)

typedef struct fuzz_target {
    const char *name;
    bool (*accepts)(sandbox *box);
} fuzz_target;

// Ends with one that has no name.
extern const fuzz_target fuzz_targets[];

// data.c
bool accepts_csv(sandbox *box);
bool accepts_ply(sandbox *box);
bool accepts_xyz(sandbox *box);
bool accepts_obj(sandbox *box);
bool accepts_stl(sandbox *box);
bool accepts_gltf(sandbox *box);
bool accepts_tiled(sandbox *box);
bool accepts_map(sandbox *box);
bool accepts_texture(sandbox *box);

// scenes.c
bool accepts_glsl(sandbox *box);
bool accepts_scene(sandbox *box);
bool accepts_snapshot(sandbox *box);

// Whether the library took the input. If not, `refusal` says why.
bool run_target(const fuzz_target *target, const void *bytes, size_t size, mote_error *refusal);
