// The table of targets.
#include "targets.h"

const fuzz_target fuzz_targets[] = {
    {"csv", accepts_csv},
    {"ply", accepts_ply},
    {"map", accepts_map},
    {"texture", accepts_texture},
    {"glsl", accepts_glsl},
    {"scene", accepts_scene},
    {"snapshot", accepts_snapshot},
    {"xyz", accepts_xyz},
    {"obj", accepts_obj},
    {"stl", accepts_stl},
    {"gltf", accepts_gltf},
    {"tiled", accepts_tiled},
    {NULL, NULL},
};

bool run_target(const fuzz_target *target, const void *bytes, size_t size, mote_error *refusal) {
    sandbox box;
    sandbox_open(&box, FUZZ_MEMORY, bytes, size);
    bool is_accepted = target->accepts(&box);
    *refusal = box.error;
    sandbox_close(&box);
    return is_accepted;
}
